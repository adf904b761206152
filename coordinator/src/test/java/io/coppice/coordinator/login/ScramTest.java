package io.coppice.coordinator.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import org.junit.jupiter.api.Test;

/// The exchange that RFC 7677 gives as its example, and changes to it.
class ScramTest {
    private static final byte[] SALT = Base64.getDecoder().decode("W22ZaJ0SNY7soEsUEjb6gQ==");
    private static final String SERVER_NONCE = "%hvYDpWUa2RaTCAfuxFIlj)hNlF$k0";
    private static final String OPENING = "n,,n=user,r=rOprNGfwEbeRWgbNEkqO";
    private static final String ANSWER =
            "c=biws,r=rOprNGfwEbeRWgbNEkqO"
                    + SERVER_NONCE
                    + ",p=dHzbZapWIk4jUhN+Ute9ytag9zjfMHgsqmmiz7AndVQ=";

    @Test
    void aStoredVerifierAcceptsItsPasswordAndProvesItself() {
        ScramExchange exchange =
                new ScramExchange(
                        ScramVerifier.of(verifier("pencil").toString()), null, SERVER_NONCE);

        assertThat(exchange.challenge("SCRAM-SHA-256", OPENING))
                .endsWith(",s=W22ZaJ0SNY7soEsUEjb6gQ==,i=4096");
        assertThat(exchange.conclude(ANSWER))
                .contains("v=6rriTRBi23WpRR/wtup+mMhUZUn/dB5nLTJRsjl95G4=");
    }

    @Test
    void anotherPasswordsProofAndAnotherLoginsProofAreRefused() {
        ScramExchange other = new ScramExchange(verifier("pen"), null, SERVER_NONCE);
        ScramExchange later = new ScramExchange(verifier("pencil"), null);
        other.challenge("SCRAM-SHA-256", OPENING);
        later.challenge("SCRAM-SHA-256", OPENING);

        assertThat(other.conclude(ANSWER)).isEmpty();
        assertThatThrownBy(() -> later.conclude(ANSWER)).hasMessage("malformed SCRAM message");
    }

    @Test
    void aClientThatWasNotOfferedChannelBindingIsNoticed() {
        assertThatThrownBy(
                        () ->
                                new ScramExchange(verifier("pencil"), new byte[32])
                                        .challenge("SCRAM-SHA-256", "y,,n=,r=abc"))
                .hasMessage("SCRAM channel binding negotiation error");
    }

    @Test
    void spellingsOfOnePasswordShareAVerifier() {
        assertThat(verifier("\u2168").toString()).isEqualTo(verifier("IX").toString());
    }

    private static ScramVerifier verifier(String password) {
        return ScramVerifier.derive(password, SALT, 4096);
    }
}
