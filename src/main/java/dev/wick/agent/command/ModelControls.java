package dev.wick.agent.command;

import static dev.wick.base.Phrase.phrase;

import dev.wick.agent.Jobs;
import dev.wick.agent.model.Models;
import dev.wick.agent.model.Requester;
import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.base.Threads;
import dev.wick.config.ConfigException;
import dev.wick.config.Effort;
import dev.wick.config.Thinking;
import dev.wick.protocol.Command;
import dev.wick.protocol.Event;
import dev.wick.provider.ProviderException;
import dev.wick.session.EventBus;
import java.nio.file.Path;
import java.util.Optional;

/** Carries out /model and /think. */
record ModelControls(EventBus bus, Models models, Path project, Requester requester, Jobs jobs) {
    void select(Command.SelectModel select) {
        try {
            if (!select.name().isEmpty()) {
                models.select(select.name());
                requester.announceModel();
                warmUp();
            }
            if (select.save()) {
                bus.publish(Event.info(models.save(project)));
            }
        } catch (ConfigException e) {
            fail(e);
        }
    }

    void setEffort(String word) {
        Optional<Effort> effort = Effort.named(word);
        if (effort.isEmpty() && !word.equals(Command.SetEffort.DEFAULT)) {
            bus.publish(Event.warning(phrase("There is no effort \"{0}\". /think lists them.", word)));
            return;
        }
        try {
            Phrase notice = models.think(effort.map(Thinking::of));
            requester.announceModel();
            bus.publish(Event.info(notice));
        } catch (ConfigException e) {
            fail(e);
        }
    }

    /** Opens the model on another thread, which also finds out its name if the server must be asked for that. */
    void warmUp() {
        Threads.start("warm-up", () -> {
            try {
                models.main(new Cancellation());
                requester.announceModel();
            } catch (ProviderException e) {
                if (!jobs.isBusy()) { // a turn would report it itself
                    bus.publish(Event.warning(e.explanation()));
                }
            }
        });
    }

    private void fail(ConfigException e) {
        bus.publish(new Event.Noticed(Event.Noticed.Level.ERROR, e.explanation()));
    }
}
