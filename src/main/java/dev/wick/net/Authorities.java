package dev.wick.net;

import dev.wick.base.IoErrors;
import dev.wick.os.Environment;
import dev.wick.os.file.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The certificate authorities that wick trusts: Java's own, and those in the PEM files that the environment names. */
final class Authorities {
    private static final List<String> VARIABLES = List.of("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS");

    private Authorities() {}

    static void applyTo(OkHttpClient.Builder client, Environment environment) throws IOException {
        try {
            X509TrustManager trust = trustIn(null);
            if (VARIABLES.stream().anyMatch(environment::has)) {
                List<Certificate> all = new ArrayList<>(List.of(trust.getAcceptedIssuers()));
                for (String variable : VARIABLES) {
                    all.addAll(
                            environment.has(variable)
                                    ? read(variable, environment.get(variable).orElseThrow())
                                    : List.of());
                }
                KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
                store.load(null, null);
                for (int i = 0; i < all.size(); i++) {
                    store.setCertificateEntry("authority " + i, all.get(i));
                }
                trust = trustIn(store);
            }
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[] {trust}, null);
            client.sslSocketFactory(context.getSocketFactory(), trust);
        } catch (GeneralSecurityException e) {
            throw new IOException(
                    "Java cannot read its trust store (" + e.getMessage() + "). javax.net.ssl.trustStore must name a"
                            + " Java key store. For a PEM file, leave it out and set SSL_CERT_FILE",
                    e);
        }
    }

    private static X509TrustManager trustIn(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    /** Bundles often have comments between their certificates, which Java does not always skip. */
    private static List<Certificate> read(String variable, String file) throws IOException {
        List<Certificate> found = new ArrayList<>();
        String problem = "it holds no certificate";
        try {
            Matcher block = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
                    .matcher(TextFile.read(Path.of(file)).text());
            while (block.find()) {
                found.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(block.group().getBytes(StandardCharsets.UTF_8))));
            }
            if (!found.isEmpty()) {
                return found;
            }
        } catch (CertificateException e) {
            problem = "a certificate in it is damaged";
        } catch (IOException e) {
            problem = IoErrors.describe(e).todo();
        }
        throw new IOException(
                variable + " names " + file + ", but " + problem + ". Name a PEM file of certificates, or unset it");
    }
}
