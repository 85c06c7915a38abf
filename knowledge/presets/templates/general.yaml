# Model-written. Starter answers for any takeaway, for the owner to confirm one by one.
name: 其他餐饮
categories:
  菜品与口味: []
  价格与分量: []
  营业与配送: []
  订单与售后: []
  活动与优惠: []
  食品安全与过敏: []
risk_words: [地沟油, 发霉, 过期, 蟑螂, 老鼠, 烫伤, 卡喉咙, 集体腹泻]
articles:
  - key: signature
    category: 菜品与口味
    title: 招牌推荐
    content: "我们的招牌是{{招牌菜}}，第一次点可以从这里选。也可以翻翻点单页面的销量和评价，挑合您口味的。"
    synonyms: [有什么推荐, 招牌是什么, 哪个卖得最好, 第一次点选什么, 你家有啥特色]
    tags: [招牌, 推荐]
    boundary: 不承诺招牌随时有货
    topics: [signature]

  - key: taste-adjust
    category: 菜品与口味
    title: 口味调整
    content: "辣度、咸淡这些能调的，下单时会有选项，没有选项可以写备注，我们尽量照办。提前调好味的就改不了了，请您体谅。"
    synonyms: [口味可以调吗, 能做清淡点吗, 可以不要辣吗, 少油少盐行不行, 辣度怎么选]
    tags: [口味, 辣度]
    boundary: 不承诺每样都能调口味
    topics: [taste-adjust, spice-level]

  - key: order-note
    category: 菜品与口味
    title: 备注与忌口
    content: "有忌口或别的要求，请在提交订单前写进备注，点了几份的写清是哪一份。备注会跟着订单到店里，比在聊天里说更不容易漏。"
    synonyms: [备注写在哪, 有忌口怎么说, 不吃的东西能去掉吗, 你们会看备注吗, 两份能分别备注吗]
    tags: [备注, 忌口]
    boundary: 不保证备注都能做到
    topics: [order-note, leave-out]

  - key: sold-out
    category: 菜品与口味
    title: 供应与售罄
    content: "现在能做的都在点单页面上，显示售罄或找不到的就是暂时没有。想问什么时候再有，可以打{{联系电话}}。"
    synonyms: [今天有什么可以点, 卖完了还会补吗, 怎么显示售罄, 上次点的找不到了, 什么时候再上架]
    tags: [供应, 售罄]
    boundary: 不承诺补货时间，不答应留货
    topics: [sold-out, daily-menu]

  - key: premade
    category: 菜品与口味
    title: 是不是现做
    content: "每样的做法不同，有些需要提前备料。想知道您点的那份是不是现做、用没用半成品，可以打{{联系电话}}，店员会如实说明。"
    synonyms: [是现做的吗, 是不是预制的, 用料理包吗, 下单后才做吗, 是提前做好的吗]
    tags: [现做, 预制]
    boundary: 不笼统地说全部现做或从不用半成品
    topics: [premade]

  - key: cutlery
    category: 菜品与口味
    title: 餐具与分装
    content: "需要几份餐具，请在结算时选好。想多要一套或者分开装，可以写在备注里，多用包装的费用以平台结算页为准。"
    synonyms: [有餐具吗, 多给一套餐具, 不需要餐具, 可以分开装吗, 能放点纸巾吗]
    tags: [餐具, 分装]
    boundary: 不答应出餐后单独送餐具
    topics: [cutlery, packaging]

  - key: minimum-order
    category: 价格与分量
    title: 起送价
    content: "本店起送价是{{起送价}}，够没够以平台结算页为准。差得不多的话，再添一样小份的就行。"
    synonyms: [多少钱起送, 起送价是多少, 只点一份送吗, 不够起送怎么办, 最低要点多少]
    tags: [起送价]
    boundary: 不答应低于起送价配送
    topics: [minimum-order]

  - key: delivery-fee
    category: 价格与分量
    title: 配送费
    content: "配送费是{{配送费}}，距离、时段不同可能有变化。选好收货地址后，以平台结算页为准。"
    synonyms: [配送费多少, 运费怎么算, 送过来要加钱吗, 配送费怎么变了, 为什么收配送费]
    tags: [配送费]
    boundary: 不承诺减免配送费
    topics: [delivery-fee]

  - key: packing-fee
    category: 价格与分量
    title: 打包费
    content: "打包费是{{打包费}}，用在餐盒和包装上。这一单合计多少，以平台结算页为准。"
    synonyms: [打包费多少, 包装要钱吗, 为什么有餐盒费, 打包费怎么算的, 自取也收打包费吗]
    tags: [打包费]
    boundary: 不答应减免打包费
    topics: [packing-fee]

  - key: payment
    category: 价格与分量
    title: 下单与付款
    content: "在点单页面选好加入购物车，核对地址后提交、付款就可以了。能用哪些付款方式以平台结算页为准，聊天里没法替您下单。"
    synonyms: [怎么下单, 可以怎么付款, 能货到付款吗, 支持支付宝吗, 直接在这里点行吗]
    tags: [下单, 支付]
    boundary: 不在聊天里代下单或收款
    topics: [payment, how-to-order]

  - key: hours
    category: 营业与配送
    title: 营业时间
    content: "我们的营业时间是{{营业时间}}。节假日或临时有事会调整，请以店铺页面的营业状态和公告为准。"
    synonyms: [几点开门, 营业到几点, 现在还接单吗, 节假日开门吗, 周末休息吗]
    tags: [营业时间]
    boundary: 不承诺节假日照常营业或打烊后接单
    topics: [hours, holiday-hours]

  - key: address
    category: 营业与配送
    title: 门店地址与自取
    content: "门店在{{门店地址}}。下单页有“到店自取”的话可以选，等显示出餐后，到店报取餐号来拿就好。"
    synonyms: [你们店在哪, 地址发我一下, 到店怎么走, 可以自取吗, 自提去哪里拿]
    tags: [地址, 自取]
    boundary: 不编造路线，不承诺随到随取
    topics: [address, pickup]

  - key: contact
    category: 营业与配送
    title: 门店电话
    content: "门店电话是{{联系电话}}，营业时间内都可以打。问订单的事，请先把订单号准备好。"
    synonyms: [电话多少, 怎么联系商家, 有联系方式吗, 店里号码给一下, 想给你们打电话]
    tags: [电话]
    boundary: 不透露员工个人号码
    topics: [contact]

  - key: delivery-range
    category: 营业与配送
    title: 配送范围
    content: "配送范围是{{配送范围}}。填上收货地址，页面就会提示能不能送，请不要为了下单填别的地址。"
    synonyms: [能送多远, 我这里送不送, 配送范围是哪里, 超出范围能送吗, 为什么提示不在范围内]
    tags: [配送范围]
    boundary: 不答应超范围配送
    topics: [delivery-range]

  - key: delivery-time
    category: 营业与配送
    title: 多久能送到
    content: "送达时间请看下单页的预估。用餐高峰和雨雪天会慢一些，赶时间的话请早点下单。"
    synonyms: [多久能送到, 现在点几点能到, 出餐快吗, 高峰期要等多久, 下雨天会慢吗]
    tags: [配送时间]
    boundary: 不承诺具体几分钟送达
    topics: [delivery-time, peak-hours, bad-weather]

  - key: order-status
    category: 营业与配送
    title: 催单与配送超时
    content: "抱歉让您久等了。我这里看不到订单的实时进度，您可以在订单页查看、催单或联系骑手；已经超时的话请打{{联系电话}}，店员帮您问。"
    synonyms: [我的外卖到哪了, 怎么还没送到, 做好了没有, 帮我催催单, 订单已经超时了]
    tags: [催单, 超时]
    boundary: 不编造配送进度，不说已经催过骑手
    topics: [order-status, late-delivery]

  - key: doorstep
    category: 营业与配送
    title: 放置位置与联系骑手
    content: "想放门口、前台或外卖柜，请写在备注里，骑手接单后也可以在订单页直接联系。能不能上楼，要看小区或大楼让不让进。"
    synonyms: [能送上楼吗, 放门口就行, 怎么联系骑手, 帮我放外卖柜, 让骑手别敲门]
    tags: [骑手, 放门口]
    boundary: 不保证送上楼，不替骑手答应
    topics: [doorstep, rider-contact]

  - key: scheduled-order
    category: 营业与配送
    title: 预订与大单
    content: "下单页能选送达时间的，就可以提前预订，实际送到可能稍有早晚。要的份数多，请先打{{联系电话}}说好数量和时间，店员确认后再下单。"
    synonyms: [可以预订吗, 能指定时间送吗, 想订明天的, 接公司团餐吗, 一次订几十份行吗]
    tags: [预订, 团餐]
    boundary: 不直接确认大单，不报团餐价
    topics: [scheduled-order, group-order]

  - key: missing-item
    category: 订单与售后
    title: 漏送少送
    content: "很抱歉东西没送齐。请把小票和收到的餐品放在一起拍张照，告诉我们少了什么，店员核对后尽快处理。"
    synonyms: [少送了一份, 东西没给全, 有一样漏了, 小票上有袋子里没有, 没给餐具]
    tags: [漏送]
    boundary: 不承诺补送时间和金额
    topics: [missing-item]
    on_match: ticket

  - key: wrong-item
    category: 订单与售后
    title: 送错或没按备注做
    content: "不好意思，收到的和您要的不一样。麻烦保持原样，拍下餐品和小票发来，店员核实后和您商量怎么处理。"
    synonyms: [送错了, 这不是我点的, 拿成别人的单了, 没按备注做, 规格给错了]
    tags: [送错, 备注]
    boundary: 核实前不答应重做
    topics: [wrong-item, note-ignored]
    on_match: ticket

  - key: spilled
    category: 订单与售后
    title: 撒漏破损
    content: "真抱歉，送到您手上成了这样。请先别扔包装，把外袋和撒漏、破损的地方拍照发来，店员核实后给您答复。"
    synonyms: [外卖洒了, 包装破了, 漏得满袋都是, 盒子压坏了, 盖子没盖好]
    tags: [撒漏]
    boundary: 不认定责任方，不承诺重送或金额
    topics: [spilled]
    on_match: ticket

  - key: not-received
    category: 订单与售后
    title: 显示送达却没收到
    content: "抱歉让您没拿到餐。请先看看订单里的送达照片，到门口、前台或外卖柜找一找，再问问骑手；还是没有就打{{联系电话}}，我们一起查。"
    synonyms: [显示送达了但没收到, 找不到我的外卖, 门口没有东西, 外卖被人拿走了, 骑手放哪里了]
    tags: [未收到]
    boundary: 不声称知道餐放在哪，不承诺再送一份
    topics: [not-received]
    on_match: ticket

  - key: taste-complaint
    category: 订单与售后
    title: 口味、温度或分量不满意
    content: "这一餐没让您满意，很抱歉。请说说是哪一份、哪里不好，方便的话拍张照，店员了解情况后会回复您。"
    synonyms: [这次不好吃, 味道太咸了, 送到都凉了, 分量也太少了, 和图片差太多]
    tags: [口味, 分量]
    boundary: 不和顾客争辩，不承诺重做或金额
    topics: [taste-complaint, cold-food, short-weight]
    on_match: ticket

  - key: change-order
    category: 订单与售后
    title: 改单改地址
    content: "要换东西或补备注，请马上打{{联系电话}}，已经做好的可能来不及改。地址、电话填错了，请先在订单页试着修改，再和骑手说一声。"
    synonyms: [点错了能改吗, 忘了写备注, 想再加一份, 地址填错了, 手机号要改一下]
    tags: [改单, 改地址]
    boundary: 不说修改已经生效
    topics: [change-order, change-address]

  - key: cancel-order
    category: 订单与售后
    title: 取消订单
    content: "请尽快在订单页申请取消。已经开始做或骑手取走的，不一定还能取消，可以打{{联系电话}}请店员确认。"
    synonyms: [我要取消订单, 这单不要了, 下错单了想撤, 接单后还能取消吗, 预订的单怎么取消]
    tags: [取消订单]
    boundary: 不代替平台确认取消
    topics: [cancel-order]
    on_match: ticket

  - key: invoice
    category: 订单与售后
    title: 开发票
    content: "订单完成后，可以在订单页申请发票，抬头和税号请核对好。没看到入口的话，打{{联系电话}}找店员办。"
    synonyms: [能开发票吗, 发票怎么开, 报销需要发票, 可以开单位抬头吗, 找不到开票入口]
    tags: [发票]
    boundary: 不承诺票种，不答应多开
    topics: [invoice]

  - key: staff-reply
    category: 订单与售后
    title: 人工客服与回复慢
    content: "人工客服时间是{{人工客服时间}}，忙的时候回得慢，请您见谅。可以先把问题和订单号留下，店员看到就回；急事请打{{联系电话}}，没接通麻烦稍后再拨。"
    synonyms: [客服几点在线, 怎么半天不回, 发消息没人理, 商家电话打不通, 留言多久会回]
    tags: [人工客服]
    boundary: 不承诺回复时限，不假称自己是店员
    topics: [staff-reply]

  - key: refund-request
    category: 订单与售后
    title: 申请退款
    content: "请在订单页申请退款，写明原因，餐品有问题的附上照片。店员核实后会答复您，结果和到账进度以平台显示为准。"
    synonyms: [我要退款, 退款怎么申请, 可以退钱吗, 能只退其中一份吗, 退款几天到账]
    tags: [退款]
    boundary: 不预先答应退款，不说金额和到账天数
    topics: [refund-request, refund-arrival]
    on_match: ticket

  - key: promotions
    category: 活动与优惠
    title: 优惠活动
    content: "店里有活动时，会显示在店铺首页。每个账号看到的可能不一样，您这单能减多少以平台结算页为准。"
    synonyms: [现在有什么优惠, 有满减吗, 新客有优惠吗, 今天打折吗, 怎么点最划算]
    tags: [优惠, 新客]
    boundary: 不承诺页面以外的优惠
    topics: [promotions, new-customer]

  - key: coupon-use
    category: 活动与优惠
    title: 优惠券使用
    content: "优惠券请在付款前选上，用不了的话，看看门槛、有效期和适用商品对不对。能不能和别的活动一起用，以平台结算页为准。"
    synonyms: [优惠券怎么用, 券为什么用不了, 能和满减一起用吗, 两张券能叠加吗, 在哪里选优惠券]
    tags: [优惠券]
    boundary: 不承诺能叠加，不事后补优惠
    topics: [coupon-use, coupon-stack]

  - key: allergens
    category: 食品安全与过敏
    title: 过敏原
    content: "原料和调料里可能含有常见过敏原，制作时器具也会共用，我们没法保证完全避开。有过敏请下单前打{{联系电话}}核对配料，严重过敏请不要下单。"
    synonyms: [我有食物过敏, 里面有过敏原吗, 对花生过敏能点吗, 孩子是过敏体质, 过敏原在哪里看]
    tags: [过敏原]
    boundary: 不保证写了备注就不含过敏原
    topics: [allergens, allergy-declared]

  - key: pregnancy-children
    category: 食品安全与过敏
    title: 孕妇、幼儿与慢性病
    content: "孕期、哺乳期、婴幼儿，还有患慢性病或正在服药的顾客，能不能吃请听医生的建议。我们不好替您判断，用了什么料可以打{{联系电话}}问。"
    synonyms: [孕妇能吃吗, 哺乳期可以点吗, 宝宝能不能吃, 糖尿病能吃吗, 正在吃药能吃吗]
    tags: [孕妇, 婴幼儿, 慢性病]
    boundary: 不说可以放心吃，不代替医生给建议
    topics: [pregnancy-children, health-conditions]

  - key: feeling-unwell
    category: 食品安全与过敏
    title: 吃后不舒服
    content: "请先停止食用并尽快就医，情况紧急请立即拨打急救电话。剩下的餐品、包装和就诊记录请保留，方便时打{{联系电话}}，门店负责人会跟进。"
    synonyms: [吃完肚子疼, 吃了以后拉肚子, 吃完恶心想吐, 吃完起了疹子, 好像食物中毒了]
    tags: [身体不适]
    boundary: 不诊断，不推荐药物，不认定责任，不承诺费用
    topics: [feeling-unwell]
    on_match: handoff

  - key: foreign-object
    category: 食品安全与过敏
    title: 吃出异物
    content: "请不要再吃，把异物和餐品原样留好，连同小票拍照。您可以直接打{{联系电话}}，负责人会来核实；受了伤或已经误吞，请先就医。"
    synonyms: [里面有头发, 吃出虫子了, 吃到一块塑料, 里面有硬东西, 餐里有异物]
    tags: [异物]
    boundary: 不判断异物来源，不认定责任，不承诺金额
    topics: [foreign-object]
    on_match: handoff

  - key: spoiled-food
    category: 食品安全与过敏
    title: 异味或没熟
    content: "觉得变了味或没做熟，请马上停下，也不要加热后再吃。麻烦留好餐品并拍照，打{{联系电话}}让负责人核查，身体不舒服请及时就医。"
    synonyms: [闻着馊了, 有一股怪味, 东西好像坏了, 上面发霉了, 里面没熟]
    tags: [变质, 没熟]
    boundary: 不隔空判断能不能吃，不认定责任，不承诺金额
    topics: [spoiled-food, undercooked]
    on_match: handoff
