package dev.wick.provider;

import dev.wick.base.Json;
import java.util.Optional;

/** One API's way to write a request and read its stream. */
interface WireFormat {
    /** Appended to the backend's base address. */
    String endpoint();

    Json request(Prompt prompt);

    Decoder decoder(StreamListener listener);

    /** Builds one reply from the events of one stream. */
    interface Decoder {
        void accept(Json event) throws ApiError;

        /** How much of the reply has come, as {@link ReplySize} counts it. */
        long size();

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
