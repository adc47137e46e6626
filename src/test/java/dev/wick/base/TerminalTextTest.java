package dev.wick.base;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TerminalTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ^[1;31mred^[m ^]8;;http://a^\\link^]8;;^\\ | red link
            a/1%<2%<100%</b                             | a/100%/b
            one</two</                                  | one/two/
            1%^[2K^[1G2%^[9D^[Kdone                     | done
            head/a 1/b 1/^[2Aa 2/b 2/end                | head/a 2/b 2/end
            a 1/b 1/^[2A<a 2^[2Bend                     | a 2/b 1/end
            keep/x/y/^[2F^[Jz                           | keep/z
            ^[99Aa/cut^[                                | a/cut
            """)
    void onlyWhatATerminalWouldShowIsLeft(String printed, String left) {
        String output = printed.replace('^', '\033')
                .replace('<', '\r')
                .replace("://", ":")
                .replace('/', '\n');
        assertThat(TerminalText.of(output)).isEqualTo(left.replace('/', '\n'));
    }

    @Test
    void aSavedCursorRedrawsAndAMoveToTheRightLeavesAGap() {
        assertThat(TerminalText.of("get \0337 1%\0338 50%\0338 100%\n\033[sa\033[ub\n"))
                .isEqualTo("get  100%\nb\n");
        assertThat(TerminalText.of("Name:\033[8Gx\033[2Cy")).isEqualTo("Name:  x  y");
    }
}
