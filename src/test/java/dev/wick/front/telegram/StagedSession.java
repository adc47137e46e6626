package dev.wick.front.telegram;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Feed;
import dev.wick.protocol.Message;
import dev.wick.protocol.Part;
import dev.wick.protocol.Port;
import dev.wick.protocol.Preview;
import dev.wick.protocol.PromptCommand;
import dev.wick.protocol.Question;
import dev.wick.protocol.Report;
import dev.wick.protocol.Stop;
import dev.wick.protocol.Usage;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Scratch;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/** A session whose events the test publishes, and which keeps the commands that it gets. */
final class StagedSession implements Port {
    final EventBus bus;

    private final String id = UUID.randomUUID().toString();
    private final List<Command> commands = new CopyOnWriteArrayList<>();

    StagedSession(Scratch scratch) {
        bus = new EventBus(new Journal(scratch.home.resolve(id + ".jsonl"), scratch.work));
    }

    void publish(Event... events) {
        Stream.of(events).forEach(bus::publish);
    }

    void reply(String text) {
        publish(new Event.Replied(
                new Message.Assistant("test", List.of(new Part.Text(text))), Stop.COMPLETE, Usage.NONE, 0));
    }

    static Event.Asked approval(String id, String command) {
        return new Event.Asked(
                Question.of(Question.Kind.APPROVAL, Phrase.plain("bash"), Phrase.NONE, new Preview.Command(command))
                        .withId(id));
    }

    <C extends Command> List<C> got(Class<C> kind) {
        return commands.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    List<String> heard() {
        return got(Command.Say.class).stream().map(Command.Say::text).toList();
    }

    /** Each as "q1 YES". */
    List<String> answers() {
        return got(Command.Respond.class).stream()
                .map(respond -> respond.questionId() + " " + respond.answer().choice())
                .toList();
    }

    @Override
    public void send(Command command) {
        commands.add(command);
        if (command instanceof Command.Respond respond) {
            publish(new Event.Answered(respond.questionId(), respond.answer()));
        } else if (command instanceof Command.Notify notify) {
            publish(notify.notice());
        }
    }

    @Override
    public String sessionId() {
        return id;
    }

    @Override
    public long resumedAt() {
        return 0;
    }

    @Override
    public Report report(Report.Topic topic, Cancellation cancellation) {
        return Report.NONE;
    }

    @Override
    public List<PromptCommand> promptCommands() {
        return List.of(
                new PromptCommand("review", "user", Phrase.NONE), new PromptCommand("plan", "project", Phrase.NONE));
    }

    @Override
    public State state() {
        return State.IDLE;
    }

    @Override
    public boolean hasEnded() {
        return bus.isClosed();
    }

    @Override
    public Feed feed() {
        return bus;
    }

    @Override
    public void close() {
        bus.close();
    }
}
