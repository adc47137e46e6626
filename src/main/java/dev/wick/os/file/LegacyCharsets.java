package dev.wick.os.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Tells GBK, Shift-JIS and Latin-1 apart. Many files decode under all three, so the reading that gives the most
 * everyday characters wins. The detectors of ICU and juniversalchardet need more text than one short comment, which is often all that a source file has outside ASCII.
 */
final class LegacyCharsets {
    private LegacyCharsets() {}

    static Charset guess(byte[] bytes) {
        Charset gbk = Charset.forName("GBK");
        Charset chinese = decodes(gbk, bytes) ? gbk : Charset.forName("GB18030");
        Charset japanese = Charset.forName("windows-31j");
        double asChinese = decodes(chinese, bytes) ? score(bytes, lead -> false, LegacyCharsets::gbkWeight) : 0;
        double asJapanese = decodes(japanese, bytes)
                ? score(bytes, lead -> lead >= 0xA1 && lead <= 0xDF, LegacyCharsets::shiftJisWeight)
                : 0;
        // European words rarely have three accented letters in a row; CJK text nearly always has three high bytes.
        double asLatin = hasHighRun(bytes) ? 0.1 : 0.5;
        if (Math.max(asChinese, asJapanese) > asLatin) {
            return asChinese >= asJapanese ? chinese : japanese;
        }
        Charset windows = Charset.forName("windows-1252");
        boolean usesWindowsRange = IntStream.range(0, bytes.length).anyMatch(i -> bytes[i] < (byte) 0xA0);
        return usesWindowsRange && decodes(windows, bytes) ? windows : StandardCharsets.ISO_8859_1;
    }

    static boolean decodes(Charset charset, byte[] bytes) {
        try (Reader reader = new InputStreamReader(new ByteArrayInputStream(bytes), charset.newDecoder())) {
            reader.transferTo(Writer.nullWriter());
            return true;
        } catch (IOException malformed) {
            return false;
        }
    }

    /** The mean weight, from 0 to 1, of the characters outside ASCII. */
    private static double score(byte[] bytes, IntPredicate standsAlone, IntToDoubleFunction weightOfPair) {
        double total = 0;
        int count = 0;
        int endOfLast = -1;
        for (int i = 0; i < bytes.length; i++) {
            int lead = at(bytes, i);
            if (lead < 0x80) {
                continue;
            }
            count++;
            if (standsAlone.test(lead)) {
                total += 0.3;
            } else {
                boolean lone = i != endOfLast && at(bytes, i + 2) < 0x80;
                boolean inLatinWord =
                        lone && (Character.isLetter(at(bytes, i - 1)) || Character.isLetter(at(bytes, i + 2)));
                total += inLatinWord ? 0 : weightOfPair.applyAsDouble(lead << 8 | at(bytes, i + 1));
                i++;
            }
            endOfLast = i + 1;
        }
        return total / Math.max(1, count);
    }

    /** GB 2312 holds punctuation and the common characters below D8, and rarer ones above. */
    private static double gbkWeight(int pair) {
        int lead = pair >> 8;
        if (lead < 0xA1 || (pair & 0xFF) < 0xA1) {
            return 0.2;
        }
        return lead < 0xD8 ? 1 : 0.4;
    }

    /** Punctuation, kana and the first level of kanji end at 9872. */
    private static double shiftJisWeight(int pair) {
        return pair <= 0x9872 ? 1 : 0.25;
    }

    private static boolean hasHighRun(byte[] bytes) {
        return IntStream.range(2, bytes.length).anyMatch(i -> bytes[i] < 0 && bytes[i - 1] < 0 && bytes[i - 2] < 0);
    }

    private static int at(byte[] bytes, int index) {
        return index < 0 || index >= bytes.length ? 0 : bytes[index] & 0xFF;
    }
}
