package dev.wick.cli;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Catalogue;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.front.headless.Headless;
import dev.wick.front.tui.term.Themes;
import dev.wick.policy.rule.Rule;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.stream.Stream;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** picocli's converters and completions for the values of {@link Options}. A converter refuses a value by throwing the remedy. */
final class OptionValues {
    private OptionValues() {}

    static final class WholeNumber implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) throws ConfigException {
            return Long.valueOf(matching(text, "\\d{1,15}", phrase("Give a whole number.")));
        }
    }

    static final class Count implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) throws ConfigException {
            return Long.valueOf(matching(text, "(?!0+$)\\d{1,15}", phrase("Give a whole number above 0.")));
        }
    }

    static final class Dollars implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) throws ConfigException {
            Phrase remedy = phrase("Give a number of dollars above 0, such as 0.50.");
            return Double.valueOf(matching(text, "(?![0.]+$)\\d{0,9}\\.?\\d{1,9}", remedy));
        }
    }

    static final class AnswerWord implements ITypeConverter<String> {
        @Override
        public String convert(String text) throws ConfigException {
            return matching(text, "yes|no|[1-9]\\d?", Phrase.NONE);
        }
    }

    static final class TaskName implements ITypeConverter<String> {
        @Override
        public String convert(String text) throws ConfigException {
            return matching(text, "(?s).+", phrase("Give the task's name."));
        }
    }

    static final class CommandText implements ITypeConverter<String> {
        @Override
        public String convert(String text) throws ConfigException {
            return matching(text.strip(), "(?s).+", phrase("Give a command, such as 'npm test'."));
        }
    }

    static final class AllowRule implements ITypeConverter<Rule> {
        @Override
        public Rule convert(String text) throws ConfigException {
            return Rule.parse(text)
                    .orElseThrow(() -> new ConfigException(phrase("Give one rule, such as 'Bash(npm test *)'.")));
        }
    }

    static final class LanguageCode implements ITypeConverter<String> {
        @Override
        public String convert(String text) throws ConfigException {
            if (Catalogue.find(text).isEmpty()) {
                throw notOneOf(Catalogue.names().keySet());
            }
            return text;
        }
    }

    static final class FormatWord implements ITypeConverter<Headless.Format>, Iterable<String> {
        private static final List<String> WORDS = List.of("text", "result", "json", "stream-json");

        @Override
        public Headless.Format convert(String text) throws ConfigException {
            if (!WORDS.contains(text)) {
                throw notOneOf(WORDS);
            }
            return Json.of(text).asEnum(Headless.Format.TEXT);
        }

        @Override
        public Iterator<String> iterator() {
            return WORDS.iterator();
        }
    }

    static final class EffortWord implements IParameterPreprocessor, ITypeConverter<Effort>, Iterable<String> {
        /** In {@code --think "fix it"}, the next word is the task rather than an effort. */
        @Override
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            if (!"=".equals(info.get("separator"))
                    && (rest.isEmpty() || Effort.named(rest.peek()).isEmpty())) {
                rest.push(Effort.HIGH.word());
            }
            return false;
        }

        @Override
        public Effort convert(String text) throws ConfigException {
            return Effort.named(text).orElseThrow(() -> notOneOf(words()));
        }

        @Override
        public Iterator<String> iterator() {
            return words().iterator();
        }

        private static List<String> words() {
            return Stream.of(Effort.values()).map(Effort::word).toList();
        }
    }

    static final class BackendName implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Resources.json("backends.json").fields().keySet().iterator();
        }
    }

    static final class ThemeName implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Themes.BUILT_IN.iterator();
        }
    }

    private static String matching(String text, String form, Phrase remedy) throws ConfigException {
        if (!text.matches(form)) {
            throw new ConfigException(remedy);
        }
        return text;
    }

    private static ConfigException notOneOf(Collection<String> values) {
        return new ConfigException(phrase("Give one of {0}.", Phrase.list(values)));
    }
}
