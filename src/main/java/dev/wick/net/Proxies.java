package dev.wick.net;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import java.io.IOException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The proxy that the environment names for an address. */
public final class Proxies {
    /** {@code credentials} is "user:password", or "". */
    public record Choice(Proxy proxy, String credentials) {}

    private static final Choice DIRECT = new Choice(Proxy.NO_PROXY, "");

    private Proxies() {}

    public static boolean isLoopback(String host) {
        return host.equals("localhost") || host.equals("::1") || host.matches("127(\\.\\d+){3}");
    }

    public static Choice choose(Environment environment, boolean https, String host, int port) throws IOException {
        Optional<String> address = variable(environment, https ? "HTTPS_PROXY" : "HTTP_PROXY")
                .or(() -> variable(environment, "ALL_PROXY"));
        if (address.isEmpty()
                || isLoopback(host)
                || isExempt(variable(environment, "NO_PROXY").orElse(""), host, port)) {
            return DIRECT;
        }
        try {
            URI uri = new URI(address.get().contains("://") ? address.get() : "http://" + address.get())
                    .parseServerAuthority();
            boolean socks = uri.getScheme().startsWith("socks");
            if (!socks && !uri.getScheme().equalsIgnoreCase("http")) {
                throw new IllegalArgumentException("unsupported scheme");
            }
            int usualPort = socks ? 1080 : 80;
            InetSocketAddress server =
                    InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort() > 0 ? uri.getPort() : usualPort);
            return new Choice(
                    new Proxy(socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP, server),
                    Objects.requireNonNullElse(uri.getUserInfo(), ""));
        } catch (URISyntaxException | IllegalArgumentException e) {
            throw new IoFailure(
                    phrase(
                            "The proxy address in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not valid.\nWrite it like http://host:8080 or socks5://host:1080."));
        }
    }

    private static boolean isExempt(String list, String host, int port) {
        return Stream.of(list.toLowerCase(Locale.ROOT).split("[,\\s]+", -1))
                .map(entry -> entry.replaceFirst("^\\*?\\.", "").replaceFirst(":" + port + "$", ""))
                .anyMatch(entry -> entry.equals("*")
                        || isInRange(host, entry)
                        || host.equals(entry)
                        || (!entry.isEmpty() && host.endsWith("." + entry)));
    }

    /** {@code entry} may be a range such as 10.0.0.0/8. Only a host that is an address can match, so no name is looked up. */
    private static boolean isInRange(String host, String entry) {
        String address = "(((25[0-5]|2[0-4]\\d|1?\\d?\\d)\\.){3}(25[0-5]|2[0-4]\\d|1?\\d?\\d)|[0-9a-f]*:[0-9a-f:.]*)";
        if (!entry.matches(address + "/\\d{1,3}") || !host.matches(address)) {
            return false;
        }
        try {
            byte[] own = InetAddress.getByName(host).getAddress();
            byte[] first = InetAddress.getByName(entry.substring(0, entry.indexOf('/')))
                    .getAddress();
            int free = 8 * first.length - Integer.parseInt(entry.substring(entry.indexOf('/') + 1));
            return own.length == first.length
                    && free >= 0
                    && new BigInteger(1, own).shiftRight(free).equals(new BigInteger(1, first).shiftRight(free));
        } catch (UnknownHostException malformed) {
            return false;
        }
    }

    private static Optional<String> variable(Environment environment, String name) {
        return environment.get(name).or(() -> environment.get(name.toLowerCase(Locale.ROOT)));
    }
}
