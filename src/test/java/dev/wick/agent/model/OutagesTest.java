package dev.wick.agent.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.cli.Running;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.protocol.Port;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import dev.wick.session.Journal;
import dev.wick.testing.Cli;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class OutagesTest {
    private final Cli cli = new Cli();
    private final ModelServer spare = new ModelServer();

    @AfterEach
    void close() {
        spare.close();
        cli.close();
    }

    private void listSpare() {
        cli.scratch.configure(
                "{'backends': {'spare': {'apiBase': '" + spare.url() + "', 'model': 'small'}}, 'fallback': ['spare']}");
    }

    private void planEndsIn(Duration time) {
        String end = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss")
                .format(Instant.now().plus(time).atOffset(ZoneOffset.ofHours(8)));
        cli.server.then(ModelServer.error(429, "Usage limit reached for 5 hour. Your limit will reset at " + end));
    }

    @Test
    void aListedModelTakesOverWithTheHistoryAndWithoutTheKey() {
        listSpare();
        cli.server.then(Script.bash("echo FIRST")).then(ModelServer.error(402, "Insufficient Balance"));
        spare.then(Script.bash("echo SECOND"), Script.say("ok"));
        Cli.Result result = cli.deepseek("go");
        assertThat(result.err()).containsOnlyOnce("spare:small takes over.");
        assertThat(spare.results()).hasSize(2).first().asString().contains("FIRST");
        assertThat(spare.recorded(0).getHeaders().toString()).doesNotContain(Cli.KEY);
        cli.server.then(Script.say("back"));
        assertThat(cli.run("-c", "-p", "more").out()).contains("back");
    }

    @Test
    void aFallbackWithNoPriceIsPassedOverWhenCostIsLimited() {
        listSpare();
        cli.server.then(ModelServer.error(402, "Insufficient Balance"));
        Cli.Result result = cli.deepseek("--max-cost", "5", "go");
        assertThat(result.err()).contains("spare:small cannot take over. --max-cost cannot count small");
        assertThat(result.status()).isEqualTo(1);
        assertThat(spare.count()).isZero();
    }

    @Test
    void aWrongRequestGoesToNoOtherServer() {
        listSpare();
        cli.server.then(ModelServer.error(401, "wrong key"));
        assertThat(cli.deepseek("go").status()).isEqualTo(1);
        assertThat(spare.count()).isZero();
    }

    @Test
    void aScriptIsToldWhenThePlanEndsAndDoesNotWait() {
        planEndsIn(Duration.ofHours(3));
        Cli.Result result = cli.deepseek("go");
        assertThat(result.status()).isEqualTo(1);
        assertThat(result.err()).contains("The plan is used up until");
    }

    @Test
    void aSessionWaitsUntilThePlanEndsOrTheUserChoosesAnotherModel() throws Exception {
        planEndsIn(Duration.ofHours(3));
        cli.server.then(Script.say("ok"));
        try (Running running = new Running(cli)) {
            Port port = running.open();
            port.send(new Command.Say("go"));
            long left = Running.await(port, Event.Outage.class, 1).waitsUntil() - System.currentTimeMillis();
            assertThat(Duration.ofMillis(left).plusSeconds(30).toMinutes()).isEqualTo(180);
            port.send(new Command.SelectModel("deepseek-pro"));
            assertThat(Running.await(port, Event.TurnEnded.class, 1).outcome()).isEqualTo(Event.TurnEnded.Outcome.DONE);
            assertThat(cli.server.last().get("model").text()).isEqualTo("deepseek-pro");
        }
    }

    @Test
    void theFirstModelIsTriedAgainAfterAPauseAndPatienceEndsAfterAnHour() throws Exception {
        Models other = named("other", List.of());
        Models first = named("first", List.of(other));
        AtomicLong now = new AtomicLong(1);
        ProviderException busy = new ProviderException(ProviderException.Kind.UNAVAILABLE, Phrase.plain("busy"));
        try (EventBus bus = new EventBus(new Journal(cli.scratch.home.resolve("log.jsonl"), cli.scratch.work))) {
            Outages outages = new Outages(bus, first, () -> true, now::get);
            outages.noteFailure(first, busy);
            assertThat(outages.choose(first, new Cancellation())).isSameAs(other);
            outages.noteFailure(other, busy);
            now.addAndGet(Duration.ofMinutes(61).toMillis());
            assertThat(outages.choose(first, new Cancellation())).isSameAs(first);
            outages.noteFailure(first, busy);
            outages.noteFailure(other, busy);
            assertThatThrownBy(() -> outages.choose(first, new Cancellation())).isSameAs(busy);
        }
    }

    private static Models named(String name, List<Models> others) {
        return new Models() {
            @Override
            public Event.ModelSelected selected() {
                return new Event.ModelSelected(name, "", "", 0);
            }

            @Override
            public Provider main(Cancellation cancellation) {
                throw new AssertionError("no request is made");
            }

            @Override
            public List<Models> fallbacks(Consumer<Phrase> problems) {
                return others;
            }
        };
    }
}
