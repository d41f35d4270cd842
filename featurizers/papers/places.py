"""How far an author lives from the place that a Chinese post names."""

import re
from math import cos, hypot, radians

FAR = 10_000.0  # kilometres: the paper's value where either place is outside China
_KILOMETRES_PER_DEGREE = 111.2

# A province stands at its capital, and its better-known cities stand with it.
_PROVINCES = {
    (39.9, 116.4): "北京",
    (39.1, 117.2): "天津",
    (38.0, 114.5): "河北 石家庄 唐山 保定 邯郸 秦皇岛",
    (37.9, 112.5): "山西 太原 临汾",
    (40.8, 111.7): "内蒙古 呼和浩特 包头 鄂尔多斯",
    (41.8, 123.4): "辽宁 沈阳 大连 鞍山",
    (43.9, 125.3): "吉林 长春",
    (45.8, 126.5): "黑龙江 哈尔滨 大庆",
    (31.2, 121.5): "上海",
    (32.1, 118.8): "江苏 南京 苏州 无锡 常州 徐州 南通 扬州",
    (30.3, 120.2): "浙江 杭州 宁波 温州 绍兴 台州 金华 义乌",
    (31.8, 117.2): "安徽 合肥 芜湖",
    (26.1, 119.3): "福建 福州 厦门 泉州",
    (28.7, 115.9): "江西 南昌 九江 赣州",
    (36.7, 117.0): "山东 济南 青岛 烟台 潍坊 临沂",
    (34.7, 113.6): "河南 郑州 洛阳 开封",
    (30.6, 114.3): "湖北 武汉 宜昌",
    (28.2, 112.9): "湖南 长沙 衡阳 岳阳",
    (23.1, 113.3): "广东 广州 深圳 东莞 佛山 珠海 汕头 湛江 惠州",
    (22.8, 108.4): "广西 南宁 桂林 柳州",
    (20.0, 110.3): "海南 海口 三亚",
    (29.6, 106.6): "重庆",
    (30.7, 104.1): "四川 成都 绵阳 雅安 汶川",
    (26.6, 106.6): "贵州 贵阳 遵义",
    (25.0, 102.7): "云南 昆明 丽江 大理",
    (29.7, 91.1): "西藏 拉萨",
    (34.3, 108.9): "陕西 西安 延安",
    (36.1, 103.8): "甘肃 兰州",
    (36.6, 101.8): "青海 西宁 玉树",
    (38.5, 106.2): "宁夏 银川",
    (43.8, 87.6): "新疆 乌鲁木齐 喀什",
    (25.0, 121.6): "台湾 台北 高雄",
    (22.3, 114.2): "香港",
    (22.2, 113.5): "澳门",
}
_ABROAD = """
    美国 加拿大 墨西哥 巴西 阿根廷 英国 法国 德国 意大利 西班牙 荷兰 瑞士 瑞典 挪威 希腊 俄罗斯
    乌克兰 土耳其 埃及 南非 利比亚 叙利亚 伊拉克 伊朗 以色列 阿富汗 巴基斯坦 印度 尼泊尔 缅甸 泰国
    越南 菲律宾 马来西亚 新加坡 印尼 日本 韩国 朝鲜 澳大利亚 澳洲 新西兰 欧洲 非洲 纽约 华盛顿
    洛杉矶 伦敦 巴黎 莫斯科 东京 首尔 悉尼 迪拜
"""
_PLACES = {name: point for point, names in _PROVINCES.items() for name in names.split()}
_NAME = re.compile("|".join([*_PLACES, *_ABROAD.split()]))


def distance(location: str | None, text: str) -> float | None:
    """To the first place that the text names, on a flat map. Zero if it names none."""
    if location is None:
        return None
    if not (named := _NAME.search(text)):
        return 0.0
    home, there = _NAME.search(location), _PLACES.get(named[0])
    if not (home and there and (here := _PLACES.get(home[0]))):
        return FAR
    east = (here[1] - there[1]) * cos(radians((here[0] + there[0]) / 2))
    return _KILOMETRES_PER_DEGREE * hypot(here[0] - there[0], east)
