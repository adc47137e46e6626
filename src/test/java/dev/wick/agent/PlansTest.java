package dev.wick.agent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlansTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "## Plan\nOne flag in main.py.",
                "I read the parser.\n\n**Implementation plan**\nOne flag.",
                "Here is a plan:\nOne flag.\nShall I go on?",
                "The cause is in parse().\n1. Add a check\n2. Run the tests",
                "Two changes.\n- `a.py`: rename the key\n* In b.py, **update** the call",
                "The key is wrong. I’ll rename it and run the tests.",
                "## 计划\n改一处。",
                "原因は二つです。\n1. a.py を修正\n2. テストを実行"
            })
    void aPlanIsRecognised(String reply) {
        assertThat(Plans.isOne(reply)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "It is defined in src/main.py.",
                "There are two callers:\n1. update.py\n2. run_all()\n- test.py",
                "Which database should the plan use?",
                "Before I can plan this, I must know more.\n1. Add it to the API too?\n2. Remove the old flag?",
                "Plan mode is on, so I changed nothing. The answer is 4.",
                "这个函数在 main.py 里。"
            })
    void anAnswerOrAQuestionIsNone(String reply) {
        assertThat(Plans.isOne(reply)).isFalse();
    }
}
