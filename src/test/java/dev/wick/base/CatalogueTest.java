package dev.wick.base;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each file in {@code languages} against the source. */
class CatalogueTest {
    /** A place for a value, and what users type: options, slash commands, variables and the keys of a dialog. */
    private static final Pattern KEPT = Pattern.compile(
            "\\{[^}]*}|(?<![\\w-])--[a-z][a-z-]*[a-z]|(?<![\\w.~*/}>-])/[a-z][a-z-]*[a-z]|\\b[A-Z]+(_[A-Z]+)+\\b|\\[[a-z!]]",
            Pattern.MULTILINE);

    private static SourceTexts source;

    @BeforeAll
    static void readTheSource() throws IOException {
        source = SourceTexts.ofWick();
    }

    static Stream<String> languages() {
        return Catalogue.names().keySet().stream().skip(1);
    }

    private static Map<String, Json> entries(String code) {
        return Resources.json("languages/" + code + ".jsonc").fields();
    }

    private static Set<String> keptIn(String text) {
        return KEPT.matcher(text).results().map(MatchResult::group).collect(toSet());
    }

    @Test
    void aFileIsAllThatALanguageNeeds() {
        assertThat(Catalogue.names())
                .containsEntry("en", "English")
                .containsEntry("zh", "简体中文")
                .containsEntry("ja", "日本語");
    }

    @ParameterizedTest
    @MethodSource("languages")
    void noEntryIsMissing(String code) {
        Set<String> missing = new LinkedHashSet<>(source.patterns.keySet());
        missing.removeAll(entries(code).keySet());
        assertThat(missing.stream().map(Json::of))
                .as("Add these to %s.jsonc", code)
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("languages")
    void noEntryIsUnused(String code) {
        Set<String> unused = new LinkedHashSet<>(entries(code).keySet());
        unused.removeAll(source.patterns.keySet());
        assertThat(unused).as("Remove these from %s.jsonc", code).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("languages")
    void aTranslationHasTheSamePlacesAndNamesTheSameCommands(String code) {
        assertThat(entries(code)).allSatisfy((english, translation) -> {
            assertThat(translation.text()).isNotBlank();
            assertThat(keptIn(translation.text())).as(english).isEqualTo(keptIn(english));
            assertThat(Catalogue.find(code).orElseThrow().tr(english, "a", "b", "c", "d", "e", "f"))
                    .doesNotContain("{");
        });
    }

    @Test
    void noTextForPeopleBypassesTheCatalogue() {
        assertThat(source.bypasses)
                .as("Use phrase or tr, or mark text for a model or a program with @Untranslated")
                .isEmpty();
    }

    @Test
    void theSearchForBypassesFindsEachKind(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("Sample.java"), """
                import static dev.wick.base.Phrase.phrase;
                import static dev.wick.base.UserLanguage.tr;
                import dev.wick.base.*;
                abstract class Sample {
                    @Untranslated String prompt = "for the model";
                    abstract void show(Object text);
                    void speak(String name, java.util.Optional<Phrase> notice) {
                        show("plain words");
                        show(tr("A whole {0}.", "glued value"));
                        show(phrase("Half " + name));
                        Threads.start("a name", () -> show(Phrase.count(2, "{0} cat", "{0} cats")));
                        show(name + notice.get());
                        notice.ifPresent(System.err::println);
                    }
                }
                """);
        SourceTexts sample = new SourceTexts();
        sample.read(List.of(file));
        assertThat(sample.patterns).containsOnlyKeys("A whole {0}.", "{0} cat", "{0} cats");
        assertThat(sample.bypasses)
                .map(line -> line.substring(line.lastIndexOf(": ") + 2))
                .containsExactly(
                        "\"plain words\"",
                        "\"glued value\"",
                        "\"Half \" + name",
                        "notice.get()",
                        "System.err::println");
    }
}
