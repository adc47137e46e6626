package dev.wick.net;

import static dev.wick.base.Phrase.phrase;

import dev.wick.base.IoErrors;
import dev.wick.base.IoFailure;
import dev.wick.os.Environment;
import dev.wick.os.file.TextFile;
import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** The certificate authorities that wick trusts: Java's own, and those in the PEM files that the user names. */
final class Authorities {
    private static final List<String> VARIABLES = List.of("SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", Environment.CA_FILE);
    private static final String BEGIN = "-----BEGIN CERTIFICATE-----";

    private Authorities() {}

    static void applyTo(OkHttpClient.Builder client, Environment environment) throws IOException {
        try {
            X509TrustManager trust = trustIn(null);
            if (VARIABLES.stream().anyMatch(environment::has)) {
                List<Certificate> all = new ArrayList<>(List.of(trust.getAcceptedIssuers()));
                for (String variable : VARIABLES) {
                    if (environment.has(variable)) {
                        all.addAll(read(variable, environment.get(variable).orElseThrow()));
                    }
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
            throw new IoFailure(
                    phrase(
                            "Java cannot read its trust store ({0}). javax.net.ssl.trustStore must name a Java key store. For a PEM file, leave it out and set SSL_CERT_FILE.",
                            String.valueOf(e.getMessage())),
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
        String[] blocks;
        try (InputStream in = new FileInputStream(file)) {
            blocks = TextFile.of(in.readNBytes(TextFile.MAX_BYTES))
                    .map(TextFile::text)
                    .orElse("")
                    .split(BEGIN, -1);
        } catch (IOException e) {
            throw new IoFailure(
                    phrase(
                            "{0} names a file that cannot be read: {1}. Fix the path, or remove {0}.",
                            variable, IoErrors.describe(e)),
                    e);
        }
        if (blocks.length == 1) {
            throw new IoFailure(phrase(
                    "{0} names {1}, which holds no certificate in PEM form. To convert a DER file, run: openssl x509 -inform der -in FILE -out ca.pem",
                    variable, file));
        }
        List<Certificate> found = new ArrayList<>();
        for (int i = 1; i < blocks.length; i++) {
            try {
                byte[] encoded = Base64.getMimeDecoder().decode(blocks[i].split("-----", 2)[0]);
                found.add(
                        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(encoded)));
            } catch (CertificateException | IllegalArgumentException e) {
                throw new IoFailure(
                        phrase(
                                "{0} names {1}, but certificate {2} in it is damaged. Get a new copy of the file.",
                                variable, file, i),
                        e);
            }
        }
        return found;
    }
}
