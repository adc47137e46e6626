package dev.wick.tool.file;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.regex.Pattern;

/** A Jupyter notebook without its pictures and long outputs. Every other line stays as it is and keeps its number, so edits still match. */
final class Notebook {
    /** Starts each line that is not to be shown. No text file holds this character. */
    static final char LEFT_OUT = '\0';

    private static final int MAX_OUTPUT_CHARS = 2000;
    private static final Pattern PICTURE =
            Pattern.compile("/cells/\\d+/(outputs/\\d+/data|attachments/[^/]+)/(image~1.*|application~1pdf)");
    private static final Pattern OUTPUT =
            Pattern.compile("/cells/\\d+/outputs/\\d+/(text|traceback|data/[^/]+)|/metadata/widgets");

    private Notebook() {}

    /** A text that is not valid JSON is returned as it is. */
    static String shortened(String text) {
        StringBuilder shown = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = new JsonFactory().createParser(text)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                String place = token == JsonToken.FIELD_NAME
                        ? parser.getParsingContext().pathAsPointer().toString()
                        : "";
                boolean isPicture = PICTURE.matcher(place).matches();
                if (!isPicture && !OUTPUT.matcher(place).matches()) {
                    continue;
                }
                parser.nextToken();
                int start = (int) parser.currentTokenLocation().getCharOffset();
                parser.skipChildren().finishToken();
                int end = (int) parser.currentLocation().getCharOffset();
                if (isPicture || end - start > MAX_OUTPUT_CHARS) {
                    // An output's start stays, up to the end of a line.
                    int cut = isPicture ? start : Math.max(start, text.lastIndexOf('\n', start + MAX_OUTPUT_CHARS / 4));
                    long breaks = text.substring(cut, end)
                            .chars()
                            .filter(c -> c == '\n')
                            .count();
                    shown.append(text, copied, cut)
                            .append("[... " + (end - cut) + " characters left out ...]")
                            .append(("\n" + LEFT_OUT).repeat((int) breaks));
                    copied = end;
                }
            }
        } catch (IOException notJson) {
            return text;
        }
        return shown.append(text, copied, text.length()).toString();
    }
}
