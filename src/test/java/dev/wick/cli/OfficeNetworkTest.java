package dev.wick.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wick.net.Proxies;
import dev.wick.os.Environment;
import dev.wick.testing.ModelServer;
import dev.wick.testing.Script;
import java.io.IOException;
import java.util.Map;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OfficeNetworkTest {
    @Test
    void aPrivateAuthorityIsTrustedFromAPemFileAndABadFileIsNamed() {
        HeldCertificate held = new HeldCertificate.Builder()
                .addSubjectAlternativeName("127.0.0.1")
                .build();
        try (Cli cli = new Cli();
                ModelServer server = new ModelServer(new HandshakeCertificates.Builder()
                        .heldCertificate(held)
                        .build()
                        .sslSocketFactory())) {
            String[] flags = {"--backend", "deepseek", "--api-base", server.url(), "go"};
            cli.scratch.variables.put(
                    "SSL_CERT_FILE",
                    cli.scratch.write("bad.pem", "no certificate").toString());
            assertThat(cli.run(flags).err()).contains("SSL_CERT_FILE names", "holds no certificate");

            cli.scratch.variables.remove("SSL_CERT_FILE");
            String bundle = "# 公司\r\n" + held.certificatePem().replace("\n", "\r\n") + "# the end\n";
            cli.scratch.variables.put(
                    "NODE_EXTRA_CA_CERTS", cli.scratch.write("ca.pem", bundle).toString());
            server.then(Script.say("Trusted."));
            assertThat(cli.run(flags).out()).isEqualTo("Trusted.\n");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "10.2.3.4,true",
        "11.0.0.1,false",
        "192.168.1.255,true",
        "192.168.2.0,false",
        "fd12::1,true",
        "2001:db8::1,false",
        "ten.example,false"
    })
    void noProxyTakesAddressRanges(String host, boolean direct) throws IOException {
        Environment environment = new Environment(
                Map.of("HTTPS_PROXY", "proxy.invalid:1", "NO_PROXY", "10.0.0.0/8, 192.168.1.0/24,fd00::/8,1.2.3.4/99"));
        assertThat(Proxies.choose(environment, true, host, 443).proxy().equals(java.net.Proxy.NO_PROXY))
                .isEqualTo(direct);
    }
}
