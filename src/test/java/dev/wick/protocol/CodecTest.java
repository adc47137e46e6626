package dev.wick.protocol;

import static dev.wick.base.Phrase.phrase;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.base.Catalogue;
import dev.wick.base.Hunk;
import dev.wick.base.Json;
import dev.wick.base.Phrase;
import dev.wick.base.Resources;
import dev.wick.testing.Previews;
import dev.wick.text.ReportText;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CodecTest {
    @Test
    void everyExceptionNamesARealTypeAndItsComponents() throws ClassNotFoundException {
        for (Map.Entry<String, Json> form :
                Resources.json("stored-forms.json").fields().entrySet()) {
            Class<?> type = Class.forName("dev.wick.protocol." + form.getKey().replace('.', '$'));
            Json own = form.getValue();
            assertThat(own.fields().keySet())
                    .isSubsetOf("names", "defaults", "optional", "inline", "derived", "tag", "fallback");
            List<String> named = new ArrayList<>(own.get("optional").items(Json::text));
            named.addAll(own.get("inline").items(Json::text));
            named.addAll(own.get("names").fields().keySet());
            named.addAll(own.get("defaults").fields().keySet());
            List<String> components = type.isRecord()
                    ? Stream.of(type.getRecordComponents())
                            .map(RecordComponent::getName)
                            .toList()
                    : List.of();
            assertThat(named).as(form.getKey()).isSubsetOf(components);
        }
    }

    @Test
    void everyEventCommandAndReportComesBackAsItWasWritten() throws ReflectiveOperationException {
        for (Class<?> kind : Event.class.getPermittedSubclasses()) {
            Entry entry = new Entry(1, 2, "worker-1", (Event) sample(kind));
            assertThat(Codec.readEntry(Json.parseOrAbsent(Codec.write(entry).toString())))
                    .contains(entry);
        }
        roundTrip(Command.class);
        roundTrip(Report.class);
        roundTrip(Preview.class);
        roundTrip(Part.class);
    }

    @Test
    void anOldPrefixGetsItsFactsAsFields() {
        Json bash = Json.object("name", "bash", "description", "Run a command. Commands are sandboxed.");
        Json stored = Json.object(
                "seq", 1, "type", "prefix_set", "system", "You are wick.\nWorkspace: /a b\n", "tools", List.of(bash));
        Event.PrefixSet prefix =
                (Event.PrefixSet) Codec.readEntry(stored).orElseThrow().event();

        assertThat(prefix.workspace()).isEqualTo("/a b");
        assertThat(prefix.sandboxed()).isTrue();
    }

    @Test
    void everyReportCanBePutIntoWords() throws ReflectiveOperationException {
        for (Class<?> kind : Report.class.getPermittedSubclasses()) {
            assertThat(ReportText.of((Report) sample(kind), Catalogue.ENGLISH))
                    .as(kind.getName())
                    .isNotBlank();
        }
    }

    @Test
    void whatIsUnknownIsLeftOutOrReadAsTheSafeValue() {
        Json update = Json.parseOrAbsent("""
                {"entries": [{"seq": 1, "type": "from_the_future"}, {"seq": 2, "type": "answered", "id": "q", "choice": "maybe"}]}""");
        assertThat(Codec.read(update, Update.class).orElseThrow().entries())
                .containsExactly(new Entry(2, 0, "main", new Event.Answered("q", Answer.of(Answer.Choice.NO))));
    }

    @Test
    void aStoredPreviewWithOnlyItsTextGetsItsStructureBack() {
        String text =
                "!careful\n#change a b.txt\n@@ -1,2 +1,1 @@\n #x\n-!y\n#remove c.png\n\\ a binary file\n\\Not covered.\n";
        Preview.Diff diff = (Preview.Diff) Previews.parsed("diff", text);
        assertThat(diff.files()).extracting(Preview.File::path).containsExactly("a b.txt", "c.png");
        assertThat(diff.files().get(0).hunks()).containsExactly(new Hunk(1, 2, 1, 1, List.of(" #x", "-!y")));
        assertThat(Codec.write(diff, Preview.class).get("text").text()).isEqualTo(text);
        assertThat(Previews.parsed("checklist", "[x] a\n[>] b"))
                .isEqualTo(new Preview.Checklist(List.of(
                        new Preview.Item(Preview.Status.DONE, "a"),
                        new Preview.Item(Preview.Status.IN_PROGRESS, "b"))));
    }

    private static <T> void roundTrip(Class<T> sealed) throws ReflectiveOperationException {
        for (Class<?> kind : sealed.getPermittedSubclasses()) {
            T value = sealed.cast(sample(kind));
            assertThat(Codec.read(Json.parseOrAbsent(Codec.write(value, sealed).toString()), sealed))
                    .contains(value);
        }
    }

    private static Object sample(java.lang.reflect.Type type) throws ReflectiveOperationException {
        return sample(type, "");
    }

    /** Each text differs from all others, so that two fields with one name are found. */
    private static Object sample(java.lang.reflect.Type type, String path) throws ReflectiveOperationException {
        if (type instanceof ParameterizedType list) {
            return List.of(sample(list.getActualTypeArguments()[0], path));
        }
        Class<?> kind = (Class<?>) type;
        if (kind == Phrase.class) {
            return Phrase.sentences(phrase("It's at {0}.", path), Phrase.list(List.of("a", phrase("b"))));
        }
        if (kind.isEnum()) {
            return kind.getEnumConstants()[1];
        }
        if (kind.isInterface()) {
            return sample(kind.getPermittedSubclasses()[1], path);
        }
        if (!kind.isRecord()) {
            Map<Class<?>, Object> plain = Map.of(
                    String.class,
                    path,
                    long.class,
                    7L,
                    Long.class,
                    8L,
                    int.class,
                    9,
                    boolean.class,
                    true,
                    Double.class,
                    0.5,
                    double.class,
                    0.25,
                    Json.class,
                    Json.object("a", 1));
            return plain.get(kind);
        }
        List<Object> values = new ArrayList<>();
        for (RecordComponent component : kind.getRecordComponents()) {
            values.add(sample(component.getGenericType(), path + "/" + component.getName()));
        }
        return kind.getConstructor(Stream.of(kind.getRecordComponents())
                        .map(RecordComponent::getType)
                        .toArray(Class<?>[]::new))
                .newInstance(values.toArray());
    }
}
