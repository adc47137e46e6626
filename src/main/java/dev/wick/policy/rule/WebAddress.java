package dev.wick.policy.rule;

import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Judges a URL by its text alone. */
public final class WebAddress {
    private static final Pattern HOST = Pattern.compile("(?i)[a-z]+://(?:[^/?#]*@)?(\\[[^\\]]*\\]|[^:/?#]*)");
    private static final Set<String> METADATA_HOSTS =
            Set.of("metadata", "metadata.google.internal", "100.100.100.200", "[fd00:ec2::254]");
    private static final long LINK_LOCAL_PREFIX = 169 << 8 | 254;

    private WebAddress() {}

    public static String hostOf(String url) {
        Matcher host = HOST.matcher(url);
        return host.lookingAt() ? host.group(1).toLowerCase(Locale.ROOT).replaceFirst("\\.$", "") : "";
    }

    /** Cloud machines hand out their credentials at these addresses. */
    public static boolean isLinkLocal(String url) {
        String host = hostOf(url);
        return METADATA_HOSTS.contains(host)
                || host.matches("\\[(fe[89ab][0-9a-f]:.*|[0:]*:(ffff:)?(a9fe:.*|169\\.254\\..*))")
                || asNumber(host) >> 16 == LINK_LOCAL_PREFIX;
    }

    /** An IPv4 address may have one to four parts, in decimal, octal or hex. Returns 0 for any other host. */
    private static long asNumber(String host) {
        String[] parts = host.split("\\.", -1);
        long address = 0;
        try {
            for (int i = 0; i < parts.length && parts.length <= 4; i++) {
                address |= Long.decode(parts[i]) << (i == parts.length - 1 ? 0 : 24 - 8 * i);
            }
            return address;
        } catch (NumberFormatException aName) {
            return 0;
        }
    }
}
