package dev.wick.agent.model;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.Cancellation;
import dev.wick.base.Phrase;
import dev.wick.config.ConfigException;
import dev.wick.config.Thinking;
import dev.wick.knowledge.AgentRole;
import dev.wick.protocol.Event;
import dev.wick.protocol.Report;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Which models a session talks to. */
public interface Models {
    /** The main model as far as it is known without asking a server. */
    Event.ModelSelected selected();

    Provider main(Cancellation cancellation) throws ProviderException;

    /** The model that the settings give this job, or else the main one. */
    default Provider summarizer(Cancellation cancellation) throws ProviderException {
        return main(cancellation);
    }

    /** The models of a sub-agent, whose main one is its role's. */
    default Models forRole(AgentRole role) throws ConfigException {
        return this;
    }

    /** The models that the user has listed to take over. One that cannot be used is left out, and {@code problems} is told why. */
    default List<Models> fallbacks(Consumer<Phrase> problems) {
        return List.of();
    }

    /** Changes the main model to "ID", "BACKEND:ID" or "BACKEND". */
    default void select(String name) throws ConfigException {
        throw new ConfigException(phrase(
                "The backend {0} has only one model. Start wick again to use another.",
                selected().backend()));
    }

    /** Sets how hard the models think; empty leaves it to each. Returns what to tell the user. */
    default Phrase think(Optional<Thinking> thinking) throws ConfigException {
        throw new ConfigException(phrase("The effort of this model cannot be changed."));
    }

    /** Makes the main model the one that later runs start with. Returns what to tell the user. */
    default Phrase save(Path workspace) throws ConfigException {
        throw new ConfigException(phrase("This model cannot be saved. Choose one with wick --setup."));
    }

    /** It may ask servers, which takes a while. */
    default Report.Models available(Cancellation cancellation) {
        return new Report.Models(List.of(selected().backend() + ":" + selected().model()), Phrase.NONE);
    }

    /** One model that cannot be changed. */
    static Models only(String backend, Provider provider) {
        return new Models() {
            @Override
            public Event.ModelSelected selected() {
                return new Event.ModelSelected(
                        backend, "", provider.model().id(), provider.model().contextWindow());
            }

            @Override
            public Provider main(Cancellation cancellation) {
                return provider;
            }
        };
    }
}
