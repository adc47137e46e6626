package dev.wick.agent;

import dev.wick.base.Cancellation;
import dev.wick.config.ConfigException;
import dev.wick.knowledge.AgentRole;
import dev.wick.protocol.Event;
import dev.wick.provider.Provider;
import dev.wick.provider.ProviderException;
import java.util.List;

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

    /** Changes the main model to "ID", "BACKEND:ID" or "BACKEND". */
    void select(String name) throws ConfigException;

    default List<String> suggestions() {
        return List.of();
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

            @Override
            public void select(String name) throws ConfigException {
                throw new ConfigException("The " + backend + " has only one model. Start wick again to use another.");
            }
        };
    }
}
