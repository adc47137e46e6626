package dev.wick.agent;

import dev.wick.base.Phrase;
import dev.wick.protocol.Event;
import dev.wick.protocol.Live;
import dev.wick.provider.StreamListener;
import dev.wick.session.Channel;

/** Puts a reply on the bus as it streams. */
record LiveReply(Channel channel) implements StreamListener {
    @Override
    public void text(String delta) {
        channel.appendLive(Live.Kind.REPLY, delta);
    }

    @Override
    public void thinking(String delta) {
        channel.appendLive(Live.Kind.THINKING, delta);
    }

    @Override
    public void callStarted(String toolName) {
        channel.replaceLive(Live.Kind.CALL, toolName);
    }

    @Override
    public void retrying(Phrase notice) {
        channel.clearLive();
        channel.publish(Event.warning(notice));
    }
}
