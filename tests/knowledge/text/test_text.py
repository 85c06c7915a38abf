import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.presets.topic_bank import topics
from knowledge.search.vocabulary import canonical_text
from knowledge.text.grams import grams
from knowledge.text.normalise import alphanumeric, normalise
from knowledge.text.privacy import mask


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("电话13812345678", "电话[电话]"),
        ("打+86 138-1234-5678找我", "打[电话]找我"),
        ("１３８１２３４５６７８", "[电话]"),
        ("座机010-88886666", "座机[电话]"),
        ("身份证11010119900307123X", "身份证[证件号]"),
        ("送到建设路88号2单元501", "送到[地址]"),
        ("我住阳光小区3栋1202室", "我住[地址]"),
        ("加微信abc_12345", "加微信[微信号]"),
        ("发到a.b@example.com吧", "发到[邮箱]吧"),
        ("满30-5，3号套餐2份，订单2701234567890123456", "满30-5，3号套餐2份，订单2701234567890123456"),
    ],
)
def test_personal_details_are_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    ("one", "other"), [("请问你们几点打烊呀", "幾點關門"), ("虾爬子啥价", "皮皮虾多少钱")]
)
def test_equivalents_and_courtesies_do_not_change_a_question(one, other):
    assert canonical_text(one) == canonical_text(other)


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters(), max_size=60))
def test_any_text_can_be_cut_up(text):
    pieces = grams(canonical_text(text))
    assert len(set(pieces["id"])) == len(pieces)
    assert not set(alphanumeric(normalise(text))) & set("%_|\\\0")


def test_the_bank_is_broad():
    assert len(topics()) >= 100
    assert min(len(set(map(alphanumeric, topic.phrasings))) for topic in topics().values()) >= 25
