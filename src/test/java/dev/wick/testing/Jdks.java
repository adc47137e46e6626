package dev.wick.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The Javas that the shipped jar is tested on. */
public final class Jdks {
    private static final Pattern SUPPORTED = Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)");

    private Jdks() {}

    /** The home of this Java, and of each one from 17 up that is installed beside it. */
    public static Set<Path> installed() throws IOException {
        Path own = Path.of(System.getProperty("java.home")).toRealPath();
        Set<Path> homes = new TreeSet<>(Set.of(own));
        try (Stream<Path> neighbours = Files.list(own.getParent())) {
            for (Path home : neighbours.toList()) {
                Path release = home.resolve("release");
                if (Files.isExecutable(home.resolve("bin/java"))
                        && Files.isRegularFile(release)
                        && SUPPORTED.matcher(Files.readString(release)).find()) {
                    homes.add(home.toRealPath());
                }
            }
        }
        return homes;
    }
}
