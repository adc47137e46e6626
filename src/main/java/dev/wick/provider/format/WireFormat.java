package dev.wick.provider.format;

import dev.wick.base.Json;
import dev.wick.provider.ApiError;
import dev.wick.provider.Prompt;
import dev.wick.provider.Reply;
import dev.wick.provider.StreamListener;
import java.util.Optional;

/** One API's way to write a request and read its stream. */
public interface WireFormat {
    /** Appended to the backend's base address. */
    String endpoint();

    /** The output limit that suits a prompt of this size; 0 leaves it to the server. */
    long outputLimit(long promptTokens);

    Json request(Prompt prompt, long outputLimit);

    Decoder decoder(StreamListener listener);

    /** Builds one reply from the events of one stream. */
    interface Decoder {
        void accept(Json event) throws ApiError;

        /** How much of the reply has come, as {@link ReplySize} counts it. */
        long size();

        /** A number that is 0 until the reply has begun, and changes whenever more of it comes. */
        default long progress() {
            return size();
        }

        /** Whether the model is at a point where it can be busy for long with nothing to show. */
        default boolean mayWorkUnseen() {
            return false;
        }

        /** Whether the last event has come, so that reading can stop. */
        boolean isDone();

        /**
         * The reply, or empty if the stream was cut short.
         *
         * @param sawDoneMarker whether the stream ended with {@code [DONE]}
         */
        Optional<Reply> finish(boolean sawDoneMarker);
    }
}
