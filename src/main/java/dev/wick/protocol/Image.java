package dev.wick.protocol;

/** A picture for the model, as base64. */
public record Image(String mediaType, String base64) {
    public String dataUrl() {
        return "data:" + mediaType + ";base64," + base64;
    }
}
