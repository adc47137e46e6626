package dev.wick.session;

import dev.wick.protocol.Event;
import dev.wick.protocol.Live;

/** One agent's side of the bus: what it publishes and streams carries its id. */
public record Channel(EventBus bus, String agent) {
    public void publish(Event event) {
        bus.publish(agent, event);
    }

    public void appendLive(Live.Kind kind, String delta) {
        bus.appendLive(agent, kind, delta);
    }

    public void replaceLive(Live.Kind kind, String text) {
        bus.replaceLive(agent, kind, text);
    }

    public void clearLive() {
        bus.clearLive(agent);
    }

    public String live(Live.Kind kind) {
        return bus.live(agent, kind);
    }
}
