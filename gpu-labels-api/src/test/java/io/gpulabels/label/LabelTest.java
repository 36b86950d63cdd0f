package io.gpulabels.label;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelTest {
  // Kubernetes' own grammar, as an oracle for the scanner in Label.
  private static final String NAME = "[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?";
  private static final String DNS = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final Pattern KEY = Pattern.compile("(" + DNS + "(\\." + DNS + ")*/)?" + NAME);
  private static final Pattern VALUE = Pattern.compile("(" + NAME + ")?");

  @Test
  void agreesWithKubernetesOnWhatIsLegal() {
    Random random = new Random(1);
    for (int i = 0; i < 50_000; i++) {
      String text = text(random, "aab1Z-./_ é", 8);

      assertThat(Label.isLegalKey(text)).as(text).isEqualTo(KEY.matcher(text).matches());
      assertThat(Label.isLegalValue(text)).as(text).isEqualTo(VALUE.matcher(text).matches());
    }
  }

  @Test
  void knowsTheLimitsOfLength() {
    assertThat(Label.isLegalKey("a".repeat(253) + "/" + "b".repeat(63))).isTrue();
    assertThat(Label.isLegalKey("a".repeat(254) + "/b")).isFalse();
    assertThat(Label.isLegalKey("b".repeat(64))).isFalse();
    assertThat(Label.isLegalValue("b".repeat(64))).isFalse();
  }

  @Test
  void quotesWhatItRefuses() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Label("a/b/c", ""))
        .withMessageContaining("\"a/b/c\"");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> new Taint("a", "x\ny", Taint.Effect.NO_EXECUTE))
        .withMessage("Not a legal value for taint a: \"x\\u000ay\"");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Standard PC (i440FX + PIIX, 1996) | Standard-PC-i440FX-PIIX-1996
      To be filled by O.E.M.            | To-be-filled-by-O.E.M
      '  -a  b_ '                       | a-b
      a--b                              | a--b
      (((                               | ''
      """)
  void makesValuesOfText(String text, String value) {
    assertThat(Label.toValue(text)).isEqualTo(value);
  }

  @Test
  void shortensInTheMiddleAndKeepsTextsApart() {
    String one = Label.toValue("a".repeat(50) + "1" + "z".repeat(50), "-SHARED");
    String two = Label.toValue("a".repeat(50) + "2" + "z".repeat(50), "-SHARED");

    assertThat(one).hasSize(63).startsWith("aaaa").endsWith("zzzz-SHARED").isNotEqualTo(two);
  }

  @Test
  void alwaysMakesALegalValueThatKeepsItsSuffix() {
    Random random = new Random(2);
    for (int i = 0; i < 20_000; i++) {
      String text = text(random, "ab1-._ é\n", 150);
      String suffix = i % 2 == 0 ? "" : "-" + "m".repeat(1 + random.nextInt(47));
      String value = Label.toValue(text, suffix);

      assertThat(value).as(text).matches(VALUE).endsWith(suffix.replace("-", ""));
      assertThat(Label.toValue(value)).isEqualTo(value);
    }
  }

  private static String text(Random random, String alphabet, int maxLength) {
    StringBuilder text = new StringBuilder();
    random
        .ints(random.nextInt(maxLength), 0, alphabet.length())
        .forEach(i -> text.append(alphabet.charAt(i)));
    return text.toString();
  }
}
