# Model-written. Starter answers for a milk tea shop, for the owner to confirm one by one.
name: 奶茶
categories:
  菜品与口味: [甜度与温度, 茶底与小料]
  价格与分量: []
  营业与配送: []
  订单与售后: []
  活动与优惠: []
  食品安全与过敏: []
risk_words: [呛到, 噎住, 卡喉咙, 心慌, 心悸, 烫伤, 发霉, 消毒水味]
articles:
  - key: signature
    category: 菜品与口味
    title: 招牌饮品
    content: "第一次喝的话，推荐试试我们的招牌：{{招牌菜}}。喜欢浓一点的可以看奶茶类，想清爽些就选果茶或纯茶。"
    synonyms: [哪款好喝, 招牌是哪杯, 推荐一杯喝的, 点得最多的是哪款, 不知道喝什么]
    tags: [招牌, 推荐]
    boundary: 不保证合每个人的口味，不承诺有货
    topics: [signature]

  - key: sweetness
    category: 甜度与温度
    title: 甜度选择
    content: "甜度在点单时的规格里选，怕甜建议从少糖或半糖试起。水果和小料本身也带甜味。"
    synonyms: [甜度怎么选, 可以少糖吗, 能做无糖吗, 半糖甜不甜, 几分糖合适, 不加糖还有甜味吗]
    tags: [甜度]
    boundary: 不把不另外加糖说成完全无糖
    topics: [sweetness]

  - key: ice-level
    category: 甜度与温度
    title: 冰量选择
    content: "大部分冷饮能选正常冰、少冰或去冰，去冰的喝起来仍是凉的。冰沙类要靠冰打出来，没办法去冰。"
    synonyms: [可以去冰吗, 能少放点冰吗, 多加冰块, 去冰还是凉的吗, 冰量怎么选]
    tags: [冰量]
    boundary: 不承诺去冰后补到满杯
    topics: [ice-level]

  - key: hot-drinks
    category: 甜度与温度
    title: 热饮与常温
    content: "规格里有“热”或“常温”的都可以做，部分果茶和冰沙只有冷的。热饮请先开盖试试温度，别直接用吸管大口吸。"
    synonyms: [可以做热的吗, 有什么热饮, 能做常温吗, 想要温的, 果茶能做热的吗]
    tags: [热饮, 常温]
    boundary: 不承诺送到时的温度
    topics: [hot-drinks]

  - key: sugar-substitute
    category: 甜度与温度
    title: 代糖与热量
    content: "能换代糖的饮品会在规格里列出来，不过换了之后奶和小料仍有热量。想喝得轻一些，可以看看纯茶系列。"
    synonyms: [有零卡糖吗, 可以换代糖吗, 一杯热量多少, 减肥喝哪款, 有低卡的吗]
    tags: [代糖, 热量]
    boundary: 不报未经检测的热量，不说喝了不胖或不升血糖
    topics: [sugar-substitute, calories]

  - key: toppings
    category: 茶底与小料
    title: 加料与换料
    content: "想加的小料在点单时勾选就行，加料费用以平台结算页为准。自带的小料不想要可以备注，想换成别的请先问问店员。"
    synonyms: [有哪些小料, 可以加珍珠吗, 珍珠能换椰果吗, 加料怎么点, 不要小料可以吗]
    tags: [小料]
    boundary: 不答应免费加料或换料
    topics: [toppings]

  - key: tea-base
    category: 茶底与小料
    title: 茶底
    content: "每款用的茶底写在商品介绍里，能换的会有茶底选项。一般红茶醇厚，绿茶清爽，乌龙茶香气更足，可以按喜好挑。"
    synonyms: [用的什么茶底, 可以换茶底吗, 是红茶还是绿茶, 哪款茶味浓, 有乌龙茶底吗]
    tags: [茶底]
    boundary: 不答应规格以外的茶底，不编造茶叶产地
    topics: [tea-base]

  - key: milk-type
    category: 茶底与小料
    title: 用的什么奶
    content: "每个系列不一样，商品介绍里都有写。想问得细一些，下单前可以打{{联系电话}}，请店员帮您确认想点的那一款。"
    synonyms: [是鲜奶还是奶精, 有没有植脂末, 用的什么牛奶, 是奶粉冲的吗, 是真牛乳吗]
    tags: [鲜奶, 植脂末]
    boundary: 不说全店都用鲜奶，不编造奶源品牌
    topics: [milk-type]

  - key: plant-milk
    category: 茶底与小料
    title: 换植物奶
    content: "规格里有燕麦奶或椰乳选项的就可以换，但奶盖、布丁和部分椰乳仍可能含牛奶成分，器具也是共用的。乳糖不耐的话，建议先打{{联系电话}}核对配料。"
    synonyms: [能换燕麦奶吗, 乳糖不耐喝什么, 有植物奶吗, 牛奶可以换椰乳吗, 有豆乳的吗]
    tags: [植物奶, 乳糖]
    boundary: 不保证不含乳糖或乳成分
    topics: [plant-milk]

  - key: milk-foam
    category: 茶底与小料
    title: 奶盖分装与喝法
    content: "奶盖在路上容易和茶混在一起，想分装请在下单时选择或备注。喝的时候可以开盖斜着抿，奶盖和茶一起入口，喜欢浓一点就搅匀再喝。"
    synonyms: [奶盖能分装吗, 奶盖怎么喝, 奶盖要搅开吗, 芝士奶盖单独放, 奶盖路上会化吗]
    tags: [奶盖]
    boundary: 不保证送到时奶盖完整，不承诺分装免费
    topics: [milk-foam]

  - key: fresh-fruit
    category: 茶底与小料
    title: 果茶用料
    content: "每款不一样，以商品介绍为准，名字里带“鲜果”的是现切的。水果每批酸甜不同，味道会有一点差别。"
    synonyms: [是新鲜水果吗, 是果酱调的吗, 水果是现切的吗, 果茶里有真果肉吗, 是鲜榨的吗]
    tags: [鲜果]
    boundary: 不说所有果茶都是纯鲜果
    topics: [fresh-fruit]

  - key: drink-shelf-life
    category: 菜品与口味
    title: 饮品能放多久
    content: "现做的饮品建议收到后尽快喝，放久了珍珠会变硬，茶味也会变。暂时不喝请冷藏，不建议隔夜，在室温下放久了就别喝了。"
    synonyms: [奶茶能放多久, 隔夜还能喝吗, 喝不完可以放冰箱吗, 明天再喝行不行, 果茶保质期多长]
    tags: [保存]
    boundary: 不保证存放后仍能饮用
    topics: [drink-shelf-life, leftovers]

  - key: straws-bags
    category: 菜品与口味
    title: 吸管、杯托与保温袋
    content: "每杯都会配吸管，点得多会用杯托固定。想多要吸管或分袋装请写备注，保温袋有没有、收不收费请看点单页面。"
    synonyms: [多给一根吸管, 有保温袋吗, 配杯托吗, 可以分两个袋子装吗, 能给粗吸管吗]
    tags: [吸管, 包装]
    boundary: 不承诺赠送保温袋或空杯
    topics: [straws-bags, packaging]

  - key: new-items
    category: 菜品与口味
    title: 新品与售罄
    content: "新品和季节限定上架后，都能在点单页面看到。显示售罄的是原料暂时用完了，补上就会恢复，您可以晚些再看看。"
    synonyms: [最近有新品吗, 季节限定还有吗, 想喝的那款售罄了, 卖完的饮品什么时候补, 那款是下架了吗]
    tags: [新品, 售罄]
    boundary: 不预告上新或补货时间
    topics: [new-items, sold-out]

  - key: price
    category: 价格与分量
    title: 饮品价格
    content: "选好杯型和小料后，页面会显示这一杯的价格。加料、换奶可能另外计费，合计以平台结算页为准。"
    synonyms: [一杯多少钱, 奶茶什么价格, 饮品价目表在哪, 最便宜的一杯多少]
    tags: [价格]
    boundary: 不口头报价，不答应抹零
    topics: [price]

  - key: cup-size
    category: 价格与分量
    title: 杯型与容量
    content: "可选的杯型和容量都在商品规格里，有些饮品只做一种杯型。标的容量是杯子的大小，冰块和小料也算在里面。"
    synonyms: [大杯多少毫升, 中杯有多大, 有超大杯吗, 可以升杯吗, 有哪些杯型]
    tags: [杯型]
    boundary: 不编造毫升数，不答应免费升杯
    topics: [cup-size]

  - key: minimum-order
    category: 价格与分量
    title: 起送价
    content: "外送的起送价是{{起送价}}，以平台结算页为准。单点一杯不够的话，可以加份小料，或者约朋友一起点。"
    synonyms: [一杯能送吗, 几杯起送, 起送要多少钱, 差一点到起送价]
    tags: [起送价]
    boundary: 不答应未满起送价也送
    topics: [minimum-order]

  - key: delivery-fee
    category: 价格与分量
    title: 配送费
    content: "饮品外送的配送费是{{配送费}}。距离远或高峰时段可能有调整，以平台结算页为准。"
    synonyms: [配送费要多少, 点一杯配送费是多少, 运费怎么这么贵, 外送费怎么收]
    tags: [配送费]
    boundary: 不答应多买就免配送费
    topics: [delivery-fee]

  - key: packing-fee
    category: 价格与分量
    title: 打包费
    content: "饮品的打包费是{{打包费}}。付款前能看到这一项的明细，以平台结算页为准。"
    synonyms: [奶茶也收打包费吗, 包装费怎么算, 打包费是按杯收吗, 能不收打包费吗]
    tags: [打包费]
    boundary: 不答应去掉打包费
    topics: [packing-fee]

  - key: hours
    category: 营业与配送
    title: 营业时间
    content: "我们的营业时间是{{营业时间}}。刚开门时珍珠可能还在煮，快打烊时有些小料会卖完，能不能点请看页面。"
    synonyms: [早上几点开门, 晚上几点打烊, 现在还开着吗, 今天营业吗, 最晚几点能点]
    tags: [营业时间]
    boundary: 不答应在营业时间以外做单
    topics: [hours]

  - key: address
    category: 营业与配送
    title: 门店地址与自取
    content: "门店在{{门店地址}}，欢迎顺路来取。下单时选“到店自取”，做好后凭取餐号到吧台拿就可以。"
    synonyms: [奶茶店在哪里, 店铺位置发一下, 可以到店自取吗, 自提去哪里拿, 你们店怎么走]
    tags: [地址, 自取]
    boundary: 不承诺到店不用排队，不编造其他门店
    topics: [address, pickup]

  - key: contact
    category: 营业与配送
    title: 门店电话
    content: "有事可以打{{联系电话}}，店员在{{人工客服时间}}也会看消息。吧台忙的时候回得慢一些，着急的话建议直接来电。"
    synonyms: [门店电话是多少, 怎么联系店里, 给个商家电话, 人工客服什么时间在]
    tags: [电话]
    boundary: 不给店员私人联系方式，不承诺立即回复
    topics: [contact]

  - key: delivery-range
    category: 营业与配送
    title: 配送范围
    content: "饮品可以送到{{配送范围}}，高峰期平台可能临时调整。地址填好后如果提示超出范围，就暂时送不了，可以考虑到店自取。"
    synonyms: [能送多远, 我这个地址送不送, 提示不在配送范围, 几公里内可以送]
    tags: [配送范围]
    boundary: 不答应加钱送到范围以外
    topics: [delivery-range]

  - key: delivery-time
    category: 营业与配送
    title: 多久能送到
    content: "饮品按下单顺序现做，付款前页面会显示预计送达时间。下午茶高峰和活动日杯数多，可能要多等一会儿。"
    synonyms: [现在点多久能喝到, 送过来大概要多久, 现在下单要排队吗, 点了半小时能到吗]
    tags: [配送时间]
    boundary: 不保证送达时间，不答应插队制作
    topics: [delivery-time, peak-hours]

  - key: order-status
    category: 营业与配送
    title: 催单与订单进度
    content: "抱歉让您等着了，制作和配送进度请看订单页，我这里查不到骑手的位置。高峰期排单会久一点，超过预计时间还没到，可以联系骑手或打{{联系电话}}。"
    synonyms: [我的奶茶到哪了, 奶茶怎么还没来, 催一下我的单, 我那杯做好了没, 等得都超时了]
    tags: [催单]
    boundary: 不编造排队杯数和骑手位置
    topics: [order-status, late-delivery]

  - key: group-order
    category: 营业与配送
    title: 团单与预订
    content: "公司下午茶或活动用的大单，请提前打{{联系电话}}，说好杯数和时间，方便我们备料。杯数少的可以直接在下单页选送达时间，高峰期请多留些余量。"
    synonyms: [公司订下午茶, 几十杯能做吗, 可以提前预订吗, 能定时送到吗, 团单怎么订]
    tags: [团单, 预订]
    boundary: 不直接接下大单，不承诺团购折扣和准点送达
    topics: [group-order, scheduled-order]

  - key: change-order
    category: 订单与售后
    title: 下单后改糖改冰
    content: "想改甜度、冰量或收货信息，请马上打{{联系电话}}，只留言店员可能来不及看到。已经做好封口的饮品就改不了了，地址能不能改还要看平台和骑手。"
    synonyms: [甜度选错了, 忘记选去冰了, 下完单想改成热的, 忘写备注了, 收货地址填错了]
    tags: [改单]
    boundary: 不说已经改好
    topics: [change-order, change-address]

  - key: missing-item
    category: 订单与售后
    title: 少杯漏料
    content: "不好意思，您点的没能一次收齐。请把收到的饮品连杯贴、小票一起拍给我们，说一下缺了什么，店员查对后回复您。"
    synonyms: [少了一杯, 加的珍珠没放, 没给吸管, 点三杯只到两杯, 小料漏加了]
    tags: [漏送]
    boundary: 不先答应补送，不说具体金额
    topics: [missing-item]
    on_match: ticket

  - key: wrong-item
    category: 订单与售后
    title: 饮品做错送错
    content: "抱歉，拿到的不是您想要的那杯。请先别喝，把饮品和杯贴拍清楚发来，店员对过订单后会联系您处理。"
    synonyms: [奶茶做错了, 要热的送来是冰的, 不是我点的那杯, 备注去冰还是有冰, 收到别人的奶茶]
    tags: [做错, 送错]
    boundary: 核对前不答应重做
    topics: [wrong-item, note-ignored]
    on_match: ticket

  - key: spilled
    category: 订单与售后
    title: 饮品洒漏
    content: "实在抱歉，封口或杯身破了的那杯请先不要喝。麻烦拍一下杯子和袋子里的情况，店员看到后会尽快跟进。"
    synonyms: [奶茶洒了, 杯子裂了, 封口膜破了, 漏了一袋子, 杯盖开了流出来了]
    tags: [洒漏]
    boundary: 不把责任推给骑手，不承诺金额
    topics: [spilled]
    on_match: ticket

  - key: melted-ice
    category: 订单与售后
    title: 冰化了、不满杯或分层
    content: "抱歉影响了口感，路上冰块融化、奶泡消下去，液面和分层会有些变化，去冰的也可能不满杯。少得明显请拍照并打{{联系电话}}；"
    synonyms: [冰都化了, 怎么不是满杯, 奶茶分层了, 冰沙化成水了, 杯子空了一截]
    tags: [化冰, 不满杯]
    boundary: 不断定饮品没问题，不答应重做
    topics: [melted-ice]

  - key: topping-texture
    category: 订单与售后
    title: 小料口感与分量
    content: "不好意思，这杯的小料没让您满意。珍珠遇冰或泡久了容易变硬，如果刚收到就嚼不动或量明显偏少，请拍下来并打{{联系电话}}，店员会查看这一批。"
    synonyms: [珍珠太硬了, 小料给得好少, 芋圆嚼不动, 珍珠泡烂了, 波霸粘成一坨]
    tags: [小料口感]
    boundary: 不归咎于顾客，不答应补小料
    topics: [topping-texture]

  - key: refund-request
    category: 订单与售后
    title: 申请退款
    content: "需要退款的话，请在订单页的售后入口选中那杯饮品，写上原因并附照片。店员看过后会处理，审核结果和到账情况都能在平台查到。"
    synonyms: [这杯我要退款, 退款在哪申请, 把钱退给我, 能只退一杯吗, 退款什么时候到]
    tags: [退款]
    boundary: 不替店员同意退款，不承诺金额和到账日期
    topics: [refund-request, refund-arrival]
    on_match: ticket

  - key: cancel-order
    category: 订单与售后
    title: 取消订单
    content: "饮品做得快，想取消请马上在订单页提交申请，并打{{联系电话}}告知吧台。已经开始做的不一定能取消，要等店员确认。"
    synonyms: [帮我取消这单, 奶茶不想要了, 点错门店了要取消, 还没做就别做了]
    tags: [取消订单]
    boundary: 不声称已取消或已停止制作
    topics: [cancel-order]
    on_match: ticket

  - key: invoice
    category: 订单与售后
    title: 开发票
    content: "收到饮品后，可以在订单详情里申请发票，按实际支付的金额开。公司团单想合并开票，请打{{联系电话}}和店员确认。"
    synonyms: [奶茶可以开发票吗, 电子发票怎么开, 下午茶报销要开票, 几单能合开发票吗]
    tags: [发票]
    boundary: 不答应虚开金额或更改开票项目
    topics: [invoice]

  - key: promotions
    category: 活动与优惠
    title: 优惠活动
    content: "当前的特价饮品和优惠券都放在店铺首页，记得先领券再下单。每张券的门槛和适用饮品不同，能减多少以平台结算页为准。"
    synonyms: [今天有什么优惠, 哪里可以领券, 有特价饮品吗, 满减活动有吗, 优惠券怎么用不了]
    tags: [优惠, 优惠券]
    boundary: 不私下发券，不承诺优惠能叠加
    topics: [promotions, coupon-use]

  - key: second-cup
    category: 活动与优惠
    title: 双杯优惠
    content: "有双杯优惠的时候，参加的饮品会带活动标识，请从活动入口下单。页面上没有就是暂时没在做，是否减免以平台结算页为准。"
    synonyms: [第二杯半价吗, 一次点两杯有活动吗, 两杯一起买便宜吗, 第二杯可以换口味吗]
    tags: [双杯优惠]
    boundary: 不承诺活动存在，不补已结束的活动
    topics: [second-cup]

  - key: merch
    category: 活动与优惠
    title: 联名周边
    content: "有联名活动时，周边一般随指定套餐送出，数量有限，送完为止。特别想要某一款的话，请下单前打{{联系电话}}问问还有没有。"
    synonyms: [联名周边还有吗, 周边怎么获得, 能指定联名杯套吗, 送不送贴纸, 周边可以单买吗]
    tags: [联名, 周边]
    boundary: 不保证库存和款式，不答应预留
    topics: [merch]

  - key: caffeine
    category: 食品安全与过敏
    title: 咖啡因
    content: "含茶、咖啡、抹茶或可可的饮品都有咖啡因，敏感的人喝了可能影响睡眠。想避开的话可以看看不含这些原料的款，下单前打{{联系电话}}和店员核对一下。"
    synonyms: [有咖啡因吗, 晚上喝会睡不着吗, 有不含茶的吗, 哪款咖啡因少, 喝奶茶会失眠吗]
    tags: [咖啡因]
    boundary: 不保证不影响睡眠，不报咖啡因含量
    topics: [caffeine]

  - key: allergens
    category: 食品安全与过敏
    title: 过敏原
    content: "饮品和小料可能含牛奶、大豆、花生、坚果、鸡蛋、麸质或芒果等水果，雪克杯和搅拌机是共用的，无法保证没有残留。有过敏史请先打{{联系电话}}核对配料，严重过敏的话建议不要点。"
    synonyms: [我对牛奶过敏, 芒果过敏能喝吗, 里面含坚果吗, 小料有没有花生, 饮品有什么过敏原]
    tags: [过敏原]
    boundary: 不保证去掉某样配料就不会过敏
    topics: [allergens, allergy-declared]

  - key: pregnancy-children
    category: 食品安全与过敏
    title: 孕妇和儿童
    content: "多数饮品含咖啡因和糖，孕期、哺乳期能不能喝请先问医生。婴幼儿不建议喝，珍珠、椰果这类小料小朋友容易误吸，请不要给他们吃；配料可以打{{联系电话}}询问。"
    synonyms: [孕妇能喝奶茶吗, 怀孕了可以喝哪款, 喂奶期间能喝吗, 小朋友可以喝吗, 宝宝能吃珍珠吗]
    tags: [孕妇, 儿童]
    boundary: 不把任何一款说成孕妇或儿童可以放心喝
    topics: [pregnancy-children]

  - key: feeling-unwell
    category: 食品安全与过敏
    title: 喝后不舒服
    content: "身体要紧，请别再喝了，尽快去看医生；如果喘不上气、胸痛或喉咙被堵住，请立刻拨打急救电话。剩下的饮品和杯贴请留着，方便时打{{联系电话}}，店长会跟进。"
    synonyms: [喝完拉肚子, 喝了胃疼, 喝完恶心想吐, 喝完心跳很快, 喝了以后起红疹]
    tags: [身体不适]
    boundary: 不分析病因，不建议用药，不认定责任，不承诺费用
    topics: [feeling-unwell]
    on_match: handoff

  - key: foreign-object
    category: 食品安全与过敏
    title: 喝出异物
    content: "请先停下别喝，也别倒掉，把异物和整杯饮品连杯贴一起拍照留好。这件事会交给店长核实，您也可以打{{联系电话}}；如果误吞或受伤，请先就医。"
    synonyms: [奶茶里有虫, 喝到头发了, 杯子里有塑料, 喝出异物, 杯底有不明的脏东西]
    tags: [异物]
    boundary: 不猜测是茶渣或果肉，不认定责任，不承诺金额
    topics: [foreign-object]
    on_match: handoff

  - key: spoiled-food
    category: 食品安全与过敏
    title: 饮品有异味
    content: "味道或样子不对就请不要再喝，已经不舒服的话请及时就医。麻烦保留这杯饮品，拍下杯贴上的制作时间，打{{联系电话}}让店长核查。"
    synonyms: [奶茶馊了, 牛奶酸了还结块, 水果是烂的, 喝着有股怪味, 饮品好像变质了]
    tags: [变质]
    boundary: 不说这是正常味道，不判断是否变质，不承诺金额
    topics: [spoiled-food]
    on_match: handoff
