package dev.wick;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.wick.protocol.Event;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Java 17 cannot check that a reader covers a sealed type, so a new event fails here until each reader has decided on it. */
class EventReadersTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.wick");

    /** A front end also has what {@code SessionState} reads. */
    @ParameterizedTest
    @CsvSource({
        "protocol.SessionState,PrefixSet CheckRan ContextAdded Checkpointed FilesChanged ReversalStarted Reviewed Relayed Noticed",
        "session.Conversation,Spent AsideAnswered ModeChanged TurnStarted TurnEnded AgentStarted QueueChanged ToolCalled ToolStarted Checkpointed CheckRan Outage GoalSet TaskSet TurnChecked ReversalStarted Reviewed ChangesCounted ReminderSet ReminderEnded Relayed Noticed Asked Answered",
        "front.tui,PrefixSet CheckRan Checkpointed FilesChanged ReversalStarted Reviewed",
        "front.chat,PrefixSet CheckRan Checkpointed FilesChanged ReversalStarted Reviewed",
        "front.acp,PrefixSet CheckRan Checkpointed FilesChanged ReversalStarted Reviewed Relayed",
        "front.headless,PrefixSet CheckRan Checkpointed ReversalStarted Reviewed Relayed"
    })
    void aReaderHandlesEachEventOrIgnoresItOnPurpose(String reader, String ignored) {
        Set<String> handled = new HashSet<>(testedFor(reader));
        if (reader.startsWith("front.")) {
            handled.addAll(testedFor("protocol.SessionState"));
        }
        assertThat(Stream.of(Event.class.getPermittedSubclasses())
                        .map(Class::getSimpleName)
                        .filter(name -> !handled.contains(name)))
                .containsExactlyInAnyOrder(ignored.split(" ", -1));
    }

    private static List<String> testedFor(String reader) {
        return CLASSES.stream()
                .filter(type -> type.getName().startsWith("dev.wick." + reader))
                .flatMap(type -> type.getInstanceofChecks().stream())
                .map(check -> check.getRawType())
                .filter(type -> type.isAssignableTo(Event.class))
                .map(JavaClass::getSimpleName)
                .toList();
    }
}
