package dev.wick.front.common;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class YesOrNoTest {
    @ParameterizedTest
    @ValueSource(strings = {"y", "YES", "Ｙ", "ｙｅｓ", "是", "是的", "好", "好的", "确认", "はい", "好。", "はい！", "是!", "Ｙ。"})
    void theseSayYes(String text) {
        assertThat(YesOrNo.isYes(text)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"n", "No", "Ｎ", "否", "不", "不是", "不好", "不要", "不确认", "取消", "拒绝", "いいえ", "不要！", "いいえ。", "ﾀﾞﾒ"})
    void theseSayNo(String text) {
        assertThat(YesOrNo.isEither(text)).isTrue();
        assertThat(YesOrNo.isYes(text)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "。",
                "！",
                "好？",
                "是吗",
                "是否",
                "好不好",
                "好。。。",
                "好…",
                "好，但别删文件",
                "好\n不",
                "确认一下",
                "はい？",
                "はい、でも待って",
                "いい",
                "大丈夫"
            })
    void theseAnswerNothing(String text) {
        assertThat(YesOrNo.isEither(text)).isFalse();
    }
}
