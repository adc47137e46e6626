package dev.wick.base;

import static dev.wick.base.Phrase.phrase;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.protocol.Codec;
import dev.wick.protocol.Event;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PhraseTest {
    private static final Catalogue CHINESE = Catalogue.find("zh").orElseThrow();

    private static Event stored(Event event) {
        return Codec.read(Json.parseOwn(Codec.write(event, Event.class).toString()), Event.class)
                .orElseThrow();
    }

    private static Phrase noticeIn(String json) {
        return ((Event.Noticed) Codec.read(Json.parseOwn(json), Event.class).orElseThrow()).text();
    }

    @Test
    void valuesStayTextWhateverTheyHold() {
        assertThat(phrase("It's {0}, not {1}.", "{1} 'x' $1 \\", 12345).english())
                .isEqualTo("It's {1} 'x' $1 \\, not 12345.");
        assertThat(phrase("It's all.").english()).isEqualTo("It's all.");
    }

    @Test
    void aUsersTextIsNeverTranslatedEvenIfItIsAPattern() {
        assertThat(CHINESE.text(Phrase.plain("permission denied"))).isEqualTo("permission denied");
        assertThat(CHINESE.text(phrase("permission denied"))).doesNotContain("permission");
    }

    @Test
    void oneStoredNoticeIsShownInEachLanguage() {
        Phrase text =
                ((Event.Noticed) stored(Event.warning(phrase("Cannot open {0}.", phrase("permission denied"))))).text();
        assertThat(text.english()).isEqualTo("Cannot open permission denied.");
        assertThat(CHINESE.text(text)).doesNotContainPattern("[a-z]");
        assertThat(Catalogue.find("ja").orElseThrow().text(text))
                .containsPattern("\\p{IsHiragana}")
                .doesNotContainPattern("[a-z]");
    }

    @Test
    void aNoticeOfAnOldLogStaysAsItIs() {
        assertThat(CHINESE.text(noticeIn("{\"type\":\"noticed\",\"text\":\"permission denied\"}")))
                .isEqualTo("permission denied");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[\"permission denied\"]",
                "[\"{0\", \"x\"]",
                "[\"{0,number}\", \"x\"]",
                "{\"join\":[]}",
                "[]",
                "7"
            })
    void aStoredPhraseThatDoesNotSayTheStoredEnglishIsDropped(String phrase) {
        assertThat(noticeIn("{\"type\":\"noticed\",\"text\":\"All is well.\",\"text_phrase\":" + phrase + "}"))
                .isEqualTo(Phrase.plain("All is well."));
    }

    @Test
    void aPatternThatHasLeftTheCatalogueIsShownInEnglish() {
        assertThat(CHINESE.text(phrase("An older wording of {0}.", "this"))).isEqualTo("An older wording of this.");
    }

    @Test
    void listsAndSentencesUseTheLanguagesOwnMarks() {
        Phrase list = Phrase.list(List.of("a", "", "b"));
        assertThat(list.english()).isEqualTo("a, b");
        assertThat(CHINESE.text(list)).isEqualTo("a、b");
        assertThat(CHINESE.text(Phrase.sentences(Phrase.plain("好。"), Phrase.plain("OK."), Phrase.plain("行。"))))
                .isEqualTo("好。OK. 行。");
    }

    @Test
    void theFirstOfJoinedLinesKeepsItsTranslation() {
        Phrase first = phrase("permission denied");
        assertThat(Phrase.join("\n", List.of(first, "more")).firstLine()).isEqualTo(first);
        assertThat(phrase("{0}\nmore", "one").firstLine().english()).isEqualTo("one");
    }

    @ParameterizedTest
    @CsvSource({
        "zh_CN.UTF-8, zh",
        "zh-hans, zh",
        "ZH, zh",
        "ja_JP.eucJP, ja",
        "en_GB, en",
        "fr_FR,",
        "C,",
        "'',",
        "../zh,",
        "japanese,"
    })
    void aLocaleNamesItsLanguage(String locale, String code) {
        assertThat(Catalogue.find(locale).map(Catalogue::code)).isEqualTo(Optional.ofNullable(code));
    }
}
