package dev.wick.front.common;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class InputMethodTest {
    private static String withSlash(String text) {
        return InputMethod.withSlash(text, Set.of("quit", "btw")::contains);
    }

    @Test
    void aWideSlashCountsOnlyBeforeACommand() {
        assertThat(withSlash("／quit")).isEqualTo("/quit");
        assertThat(withSlash("／ｑｕｉｔ")).isEqualTo("/quit");
        assertThat(withSlash("、btw\u3000为什么？")).isEqualTo("/btw\u3000为什么？");
        for (String text : List.of("、", "、然后运行测试", "／quite right", " ／quit", "／ｘ")) {
            assertThat(withSlash(text)).isEqualTo(text);
        }
    }
}
