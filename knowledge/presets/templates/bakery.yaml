# Model-written. Starter answers for a bakery and coffee shop, for the owner to confirm one by one.
name: 烘焙咖啡
categories:
  菜品与口味: [蛋糕预订, 咖啡与饮品]
  价格与分量: []
  营业与配送: []
  订单与售后: []
  活动与优惠: []
  食品安全与过敏: []
risk_words: [发霉, 长毛, 过期, 改日期, 干燥剂, 脱氧剂, 心悸, 烫伤]
articles:
  - key: signature
    category: 菜品与口味
    title: 招牌推荐
    content: "第一次来，推荐您试试{{招牌菜}}。烘焙品每批做得有限，现在有没有请看点单页面。"
    synonyms: [你家招牌是什么, 哪款面包好吃, 蛋糕推荐哪款, 第一次买选什么, 卖得最好的是哪个]
    tags: [招牌, 推荐]
    boundary: 不承诺招牌随时有货
    topics: [signature]

  - key: baking-time
    category: 菜品与口味
    title: 出炉与补货
    content: "面包分批上架，页面上能点的就是现在有的，显示售罄就是这一批卖完了。想等某一款，可以打{{联系电话}}问问还做不做。"
    synonyms: [面包几点出炉, 今天有哪些面包, 卖完了还补吗, 下一炉什么时候, 晚上去还有面包吗]
    tags: [出炉, 售罄]
    boundary: 不承诺出炉时间，不答应留货
    topics: [daily-menu, sold-out]

  - key: premade
    category: 菜品与口味
    title: 是不是店里现做
    content: "各款的做法不一样，是不是店里现烤、现裱，请看商品介绍。没写明的可以打{{联系电话}}，店员会如实告诉您。"
    synonyms: [面包是现烤的吗, 蛋糕是现做的吗, 用的冷冻面团吗, 是店里自己做的吗, 是工厂送来的吗]
    tags: [现烤, 现做]
    boundary: 不笼统地说全部现烤或从不用冷冻面团
    topics: [premade]

  - key: sweetness
    category: 菜品与口味
    title: 甜度
    content: "饮品能调甜度的，下单时直接选。面包和现成的蛋糕是按配方做好的，改不了甜度；预订的蛋糕想淡一些，请下单前问问店员。"
    synonyms: [蛋糕甜不甜, 可以做少糖吗, 咖啡不要加糖, 有不太甜的吗, 甜度怎么选]
    tags: [甜度, 少糖]
    boundary: 不把少糖说成无糖，不宣传控糖效果
    topics: [sweetness]

  - key: packaging
    category: 菜品与口味
    title: 切片与包装
    content: "想切片、分袋装，或者要拿去送人，请在备注里写明，能做的我们尽量照办。礼盒、保温袋有没有、怎么收费，请看页面或先问店员。"
    synonyms: [吐司能切片吗, 面包可以分开装吗, 有礼盒吗, 蛋糕配保温袋吗, 能帮忙切成两半吗]
    tags: [切片, 包装]
    boundary: 不承诺每款都能切，不承诺礼盒和冰袋
    topics: [packaging]

  - key: cutlery
    category: 菜品与口味
    title: 刀叉、蜡烛与贺卡
    content: "蛋糕配几套盘叉、带不带蜡烛和生日帽，请看商品详情。想多要餐具，或需要数字蜡烛、贺卡，请下单前和店员确认有没有、收不收费。"
    synonyms: [蛋糕带刀叉吗, 有蜡烛和生日帽吗, 多要几套盘子, 有数字蜡烛吗, 可以写张贺卡吗]
    tags: [餐具, 蜡烛]
    boundary: 不承诺详情里没写的配件
    topics: [cutlery, birthday]

  - key: cake-booking
    category: 蛋糕预订
    title: 蛋糕提前多久订
    content: "整只蛋糕建议提前订，要提前多久请看商品说明，下单时选好日期和时段，比开席早一些更从容。当天急用或赶上节日，请先打{{联系电话}}问问排不排得上。"
    synonyms: [蛋糕要提前多久订, 今天订今天能拿吗, 想订周六的生日蛋糕, 可以加急吗, 能指定时间送蛋糕吗]
    tags: [预订, 加急]
    boundary: 不直接答应加急，不保证分秒不差
    topics: [scheduled-order]

  - key: cake-custom
    category: 蛋糕预订
    title: 定制款式与夹心
    content: "能选的口味和夹心都在商品规格里。想照图做或改颜色，请先打{{联系电话}}，和店员说好能不能做、费用多少再下单；手工装饰和图片会有些出入。"
    synonyms: [可以来图定制吗, 蛋糕夹心能换吗, 能改个颜色吗, 可以做双层的吗, 蛋糕有哪些口味]
    tags: [定制, 夹心]
    boundary: 不直接答应定制，不报价，不保证和图片一样
    topics: [flavours]

  - key: cake-message
    category: 蛋糕预订
    title: 蛋糕写字
    content: "要写的祝福语请一字不差地写在备注里，名字麻烦多核对一遍。能写多少字、写在蛋糕上还是插牌上要看款式，简短些更好看。"
    synonyms: [蛋糕上能写字吗, 祝福语填在哪, 帮我写生日快乐, 可以写名字吗, 最多能写几个字]
    tags: [写字, 备注]
    boundary: 不承诺字体和位置，不说备注已经改好
    topics: [order-note]

  - key: cake-size
    category: 蛋糕预订
    title: 蛋糕尺寸怎么选
    content: "每款的尺寸和建议人数请看商品规格，同样的寸数，高矮不同分量也不同。饭后每人尝一块可以选小些的，拿不准就把人数告诉店员。"
    synonyms: [六寸够几个人吃, 八寸有多大, 十个人订多大的, 蛋糕尺寸怎么选, 一磅是几寸]
    tags: [尺寸, 人数]
    boundary: 不保证一定够分，不编造重量
    topics: [portion]

  - key: group-order
    category: 蛋糕预订
    title: 茶歇与批量订购
    content: "公司茶歇、聚会或伴手礼要的量多，请提前打{{联系电话}}，说一下品种、数量和时间。店员确认做得出来后，再给您安排。"
    synonyms: [公司下午茶怎么订, 能做会议茶歇吗, 要订三十杯咖啡, 接甜品台吗, 想批量订伴手礼]
    tags: [茶歇, 团购]
    boundary: 不直接确认大单，不报团购价
    topics: [group-order]

  - key: ice-level
    category: 咖啡与饮品
    title: 冷热与冰量
    content: "冷热和冰量请在下单时选，没有选项的就是只做一种。少冰、去冰后杯子可能没那么满，冰饮在路上也会化一些。"
    synonyms: [咖啡可以做热的吗, 能去冰吗, 少放点冰, 有常温的吗, 冰块能另装吗]
    tags: [冰量, 热饮]
    boundary: 不承诺送达温度，不答应去冰补满
    topics: [ice-level, hot-drinks]

  - key: coffee-strength
    category: 咖啡与饮品
    title: 咖啡浓淡与加料
    content: "想加浓缩、加糖浆或换豆子，请看那杯饮品有没有对应选项，费用以平台结算页为准。怕苦、想淡一点可以写备注，我们尽量调。"
    synonyms: [可以加一份浓缩吗, 咖啡能淡一点吗, 怕苦怎么点, 能换咖啡豆吗, 可以加糖浆吗]
    tags: [浓淡, 加浓]
    boundary: 不答应只凭备注加料
    topics: [taste-adjust, toppings]

  - key: cup-size
    category: 咖啡与饮品
    title: 杯型
    content: "每款饮品能选的杯型都列在规格里，只有一种的就是固定杯型。冷杯和热杯的容量可能不同，请看商品说明。"
    synonyms: [咖啡有大杯吗, 一杯多少毫升, 中杯有多大, 可以升杯吗, 冷热杯一样大吗]
    tags: [杯型]
    boundary: 不编造毫升数
    topics: [cup-size]

  - key: minimum-order
    category: 价格与分量
    title: 起送价
    content: "我们的起送价是{{起送价}}，以平台结算页为准。单点一杯不够的话，可以搭个面包或小点心。"
    synonyms: [一杯咖啡送吗, 满多少起送, 只买一个面包能送吗, 不够起送怎么办, 起送价是多少]
    tags: [起送价]
    boundary: 不答应低于起送价配送
    topics: [minimum-order]

  - key: delivery-fee
    category: 价格与分量
    title: 配送费
    content: "配送费是{{配送费}}，会随距离和时段变化，以平台结算页为准。大蛋糕想另约专人送，请先问店员能不能安排、费用怎么算。"
    synonyms: [配送费多少, 送蛋糕要加钱吗, 运费怎么算, 远一点运费多少, 专人送怎么收费]
    tags: [配送费]
    boundary: 不承诺减免配送费
    topics: [delivery-fee]

  - key: packing-fee
    category: 价格与分量
    title: 打包费
    content: "打包费是{{打包费}}。面包袋、蛋糕盒和饮品杯的算法可能不同，合计以平台结算页为准。"
    synonyms: [包装费多少, 蛋糕盒要钱吗, 纸袋收费吗, 咖啡也有打包费吗, 打包费是按个算的吗]
    tags: [打包费]
    boundary: 不答应减免打包费
    topics: [packing-fee]

  - key: hours
    category: 营业与配送
    title: 营业时间
    content: "营业时间是{{营业时间}}，节假日有调整请看店铺公告。订了蛋糕要自己来取的，请赶在打烊前到店。"
    synonyms: [早上几点开门, 晚上几点关门, 现在还开着吗, 过节营业吗, 最晚几点能取蛋糕]
    tags: [营业时间]
    boundary: 不承诺节假日照常营业或闭店后取货
    topics: [hours, holiday-hours]

  - key: address
    category: 营业与配送
    title: 门店地址与自取
    content: "我们在{{门店地址}}，选了自取的，按约好的时间到店报订单号就行。蛋糕请当面看一眼，路上托着盒底、放平了拿。"
    synonyms: [面包店在哪, 蛋糕可以自取吗, 去哪里取蛋糕, 咖啡能到店拿吗, 发个门店地址]
    tags: [地址, 自取]
    boundary: 不承诺提前到店就能取
    topics: [address, pickup]

  - key: contact
    category: 营业与配送
    title: 门店电话
    content: "门店电话是{{联系电话}}。商量蛋糕款式、确认取货时间，打电话说得更清楚。"
    synonyms: [店里电话是多少, 订蛋糕打哪个电话, 怎么联系门店, 留个联系方式, 想打电话问问]
    tags: [电话]
    boundary: 不透露员工个人号码
    topics: [contact]

  - key: delivery-range
    category: 营业与配送
    title: 配送范围
    content: "配送范围是{{配送范围}}，填好收货地址后以平台提示为准。蛋糕怕颠，超出范围的建议到店来取。"
    synonyms: [蛋糕最远送到哪, 我这里能送吗, 能送到饭店吗, 超出范围还送吗, 配送范围多大]
    tags: [配送范围]
    boundary: 不答应超范围配送
    topics: [delivery-range]

  - key: delivery-time
    category: 营业与配送
    title: 多久能送到
    content: "现货和饮品的送达时间请看下单页的预估，预订的蛋糕按您选的时段安排。早高峰、下午茶和节日单子多，建议提前下单。"
    synonyms: [咖啡多久能送到, 现在买面包几点到, 配送一般要多久, 上班前来得及吗, 出单快吗]
    tags: [配送时间]
    boundary: 不承诺具体几分钟送达
    topics: [delivery-time]

  - key: order-status
    category: 营业与配送
    title: 催单与配送超时
    content: "抱歉让您等着急了，我这边看不到制作和配送进度，请在订单页查看或联系骑手。过了约定时间，或蛋糕马上要用，请直接打{{联系电话}}让店员查。"
    synonyms: [我的蛋糕到哪了, 咖啡怎么还没来, 蛋糕做好了吗, 麻烦催一下单, 过了约好的时间还没到]
    tags: [催单, 超时]
    boundary: 不编造制作和配送进度，不说已经催过骑手
    topics: [order-status, late-delivery]

  - key: missing-item
    category: 订单与售后
    title: 漏送少送
    content: "不好意思，东西没给您带齐。请看一下盒子侧面有没有小配件袋，还是没有就把小票和收到的东西拍照发来；急着用请打{{联系电话}}。"
    synonyms: [少了一个面包, 咖啡漏了一杯没给, 没有给蜡烛, 刀叉没放, 收到的东西不齐]
    tags: [漏送]
    boundary: 不承诺补送时间和金额
    topics: [missing-item]
    on_match: ticket

  - key: wrong-item
    category: 订单与售后
    title: 做错款式或写错字
    content: "实在抱歉，和您订的不一样。麻烦先保持原样，连小票一起拍照发来，店员对过订单后和您商量；蛋糕急用请直接打{{联系电话}}。"
    synonyms: [蛋糕款式不对, 名字写错了, 要的热咖啡送成冰的, 面包拿错了, 没按我的备注做]
    tags: [送错, 做错]
    boundary: 核实前不答应重做
    topics: [wrong-item, note-ignored]
    on_match: ticket

  - key: spilled
    category: 订单与售后
    title: 蛋糕碰坏、饮品洒漏
    content: "收到这样的东西一定很失望，真对不起。请先别切、别扔包装，把外盒和碰坏或洒漏的地方拍照发来，店员会尽快核实处理。"
    synonyms: [蛋糕塌了, 奶油蹭得满盒都是, 咖啡洒了, 面包压扁了, 蛋糕盒撞坏了]
    tags: [破损, 撒漏]
    boundary: 不认定责任方，不承诺重送或金额
    topics: [spilled]
    on_match: ticket

  - key: change-order
    category: 订单与售后
    title: 改期、改单与取消
    content: "要改日期、款式或地址，请尽早打{{联系电话}}；想取消请在订单页申请。蛋糕已经开始做、饮品已经出杯的，不一定还能改或取消，需要店员确认。"
    synonyms: [蛋糕想改个日期, 祝福语要改一下, 收货地址写错了, 预订的蛋糕不要了, 怎么取消订单]
    tags: [改单, 取消订单]
    boundary: 不说已经改好或已经取消
    topics: [change-order, change-address, cancel-order]
    on_match: ticket

  - key: invoice
    category: 订单与售后
    title: 开发票
    content: "需要发票的话，订单完成后在订单页申请，填好抬头和税号。找不到入口或是直接向店里订的，请打{{联系电话}}。"
    synonyms: [可以开发票吗, 下午茶要报销, 发票在哪申请, 能开公司抬头吗, 蛋糕的发票怎么开]
    tags: [发票]
    boundary: 不承诺票种，不答应多开
    topics: [invoice]

  - key: staff-reply
    category: 订单与售后
    title: 人工客服与回复慢
    content: "人工客服时间是{{人工客服时间}}。店员在操作间忙时看不了手机，没及时回您很抱歉；可以先留言，当天要用的订单请打{{联系电话}}。"
    synonyms: [怎么一直没人回, 客服几点上班, 打电话没人接, 消息发了半天了, 晚上有人回消息吗]
    tags: [人工客服]
    boundary: 不承诺回复时限，不假称自己是店员
    topics: [staff-reply]

  - key: refund-request
    category: 订单与售后
    title: 申请退款
    content: "退款请在订单页申请，写明原因并附上照片，结果和到账进度以平台显示为准。定制蛋糕要看做到了哪一步，店员核实后会答复您。"
    synonyms: [我要申请退款, 蛋糕能退吗, 定金可以退吗, 只退一杯行不行, 退款多久到账]
    tags: [退款]
    boundary: 不预先答应退款或退定金，不说金额和到账天数
    topics: [refund-request, refund-arrival]
    on_match: ticket

  - key: promotions
    category: 活动与优惠
    title: 优惠活动
    content: "眼下有什么活动，请看店铺首页。定制蛋糕和特价商品不一定参加，实际优惠以平台结算页为准。"
    synonyms: [最近有什么活动, 晚上面包打折吗, 订蛋糕有优惠吗, 优惠券怎么用, 有满减吗]
    tags: [优惠, 优惠券]
    boundary: 不承诺页面以外的优惠
    topics: [promotions, coupon-use]

  - key: leftovers
    category: 食品安全与过敏
    title: 保存与保质期
    content: "保质期和保存方法请以包装标签为准。奶油蛋糕和带肉、带鲜果的面包请尽快冷藏，建议当天吃完，咖啡请尽快喝；没有标签或拿不准的，请打{{联系电话}}问。"
    synonyms: [面包能放几天, 蛋糕要冷藏吗, 保质期多久, 蛋糕隔夜还能吃吗, 咖啡能放多久]
    tags: [保存, 保质期]
    boundary: 不编造保质天数，不保证存放后仍能食用
    topics: [leftovers, drink-shelf-life]

  - key: allergens
    category: 食品安全与过敏
    title: 过敏原
    content: "面包、蛋糕和饮品常用到小麦、鸡蛋、牛奶、大豆、花生、坚果、芝麻和芒果等水果，烤盘和器具也会共用，没法保证完全避开。有过敏请先打{{联系电话}}核对，严重过敏请不要下单。"
    synonyms: [孩子鸡蛋过敏, 蛋糕里有坚果吗, 牛奶过敏能点什么, 有无麸质的吗, 我对芒果过敏]
    tags: [过敏原]
    boundary: 不保证换料或写备注后就不含过敏原
    topics: [allergens, allergy-declared]

  - key: pregnancy-children
    category: 食品安全与过敏
    title: 孕妇、儿童与咖啡因
    content: "咖啡、茶和巧克力类含咖啡因，有些甜品会用到酒、蜂蜜或没全熟的蛋。孕期、哺乳期、婴幼儿和需要控糖的顾客请先听医生的建议，具体用料可以打{{联系电话}}问。"
    synonyms: [孕妇能喝咖啡吗, 怀孕能吃提拉米苏吗, 一岁宝宝能吃蛋糕吗, 糖尿病能吃吗, 哪些含咖啡因]
    tags: [孕妇, 儿童, 咖啡因]
    boundary: 不说可以放心吃，不代替医生给建议
    topics: [pregnancy-children, health-conditions, caffeine]

  - key: feeling-unwell
    category: 食品安全与过敏
    title: 吃后不舒服
    content: "请您和一起吃的人都先停下，不舒服的尽快就医，呼吸困难等紧急情况请立即拨打急救电话。剩下的食品、包装和病历请保留，方便时打{{联系电话}}，负责人会跟进。"
    synonyms: [吃完蛋糕拉肚子, 喝完咖啡心慌, 吃了面包想吐, 孩子吃完起疹子, 吃完肚子疼]
    tags: [身体不适]
    boundary: 不诊断，不推荐药物，不认定责任，不承诺费用
    topics: [feeling-unwell]
    on_match: handoff

  - key: foreign-object
    category: 食品安全与过敏
    title: 异物、变质或没烤熟
    content: "发现异物、霉点、怪味或没烤熟，请不要再吃，也别掰掉一块接着吃。请把实物连同包装标签留好拍照，打{{联系电话}}让负责人核查，受伤或不舒服请先就医。"
    synonyms: [蛋糕里有头发, 面包发霉了, 奶油酸了, 咖啡里有异物, 面包里面是生的]
    tags: [异物, 变质]
    boundary: 不隔空判断能不能吃，不认定责任，不承诺金额
    topics: [foreign-object, spoiled-food, undercooked]
    on_match: handoff
