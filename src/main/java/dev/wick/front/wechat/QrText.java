package dev.wick.front.wechat;

import io.nayuki.qrcodegen.QrCode;
import java.util.ArrayList;
import java.util.List;

/** Draws a QR code with half blocks, so that one row of text holds two of the code. */
final class QrText {
    private static final int PHONE_COLUMNS = 40;

    /** By whether the upper half is light, and then the lower. */
    private static final String BLOCKS = " ▄▀█";

    private QrText() {}

    /** Without colours it is right only on a dark background. */
    static String of(String text, boolean hasColours) {
        QrCode code = QrCode.encodeText(text, QrCode.Ecc.LOW);
        int margin = code.size + 4 <= PHONE_COLUMNS ? 2 : 1;
        List<String> rows = new ArrayList<>();
        for (int y = -margin; y < code.size + margin; y += 2) {
            StringBuilder row = new StringBuilder();
            for (int x = -margin; x < code.size + margin; x++) {
                row.append(BLOCKS.charAt((code.getModule(x, y) ? 0 : 2) + (code.getModule(x, y + 1) ? 0 : 1)));
            }
            rows.add(hasColours ? "\033[97;40m" + row + "\033[0m" : row.toString());
        }
        return String.join("\n", rows);
    }
}
