package dev.wick.agent;

import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.provider.StreamListener;
import dev.wick.session.EventBus;

/** Puts a reply on the bus as it streams. */
record LiveReply(EventBus bus) implements StreamListener {
    @Override
    public void text(String delta) {
        bus.main().appendLive(Live.Kind.REPLY, delta);
    }

    @Override
    public void thinking(String delta) {
        bus.main().appendLive(Live.Kind.THINKING, delta);
    }

    @Override
    public void callStarted(String toolName) {
        bus.main().replaceLive(Live.Kind.CALL, toolName);
    }

    @Override
    public void retrying(String notice) {
        bus.main().clearLive();
        bus.publish(Event.warning(notice));
    }
}
