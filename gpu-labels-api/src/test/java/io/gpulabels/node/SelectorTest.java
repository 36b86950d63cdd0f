package io.gpulabels.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.gpulabels.feature.Diagnostic;
import io.gpulabels.testing.Mutations;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SelectorTest {
  private static final NodeView NODE =
      NodeView.builder("n")
          .label("a", "1")
          .label("empty", "")
          .label("in", "notin")
          .label("x.io/w", "word")
          .build();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a                  | true
      '!a'               | false
      '! none'           | true
      a == 1             | true
      a=2                | false
      a!=2               | true
      none!=2            | true
      none=              | false
      empty=             | true
      empty in ()        | true
      empty in (x,)      | true
      a in (2, 1)        | true
      a notin(1)         | false
      none notin (1)     | true
      in in (notin)      | true
      a>0,a<2            | true
      a>1                | false
      x.io/w>0           | false
      none<5             | false
      empty=,a,none      | false
      """)
  void matchesAsKubernetesDoes(String selector, boolean matches) {
    assertThat(Selector.parse(selector).matches(NODE)).isEqualTo(matches);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " ",
        "a,",
        ",a",
        "!a=b",
        "!a//b",
        ">= 1",
        "a>=1",
        "a>b",
        "a>",
        "a<99999999999999999999",
        "a=b c",
        "a=-b",
        "a in b",
        "a in (b",
        "a in (b c)",
        "a IN (b)",
        "a=b=c",
        "a ! b"
      })
  void refusesWhatIsMalformed(String selector) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Selector.parse(selector))
        .withMessageContaining("is not a label selector");
  }

  @Test
  void printsSorted() {
    assertThat(Selector.parse(" pool in (green, blue), !b ,a = 1"))
        .hasToString("a=1,!b,pool in (blue,green)");
  }

  @Test
  void anyTextIsRefusedOrReadsBackTheSame() {
    Random random = new Random(1);
    List<String> parts =
        List.of(
            "a", "x.io/b", "1", " ", " in ", " notin ", "(", ")", ",", "=", "!", "<", ">", "-",
            "\n");
    int accepted = 0;
    for (int i = 0; i < 50_000; i++) {
      String text =
          random
              .ints(1 + random.nextInt(7), 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining());
      Selector selector;
      try {
        selector = Selector.parse(text);
      } catch (IllegalArgumentException e) {
        assertThat(e).hasMessageContaining("is not a label selector");
        continue;
      }
      accepted++;
      assertThat(Selector.parse(selector.toString())).as(text).isEqualTo(selector);
    }
    assertThat(accepted).isGreaterThan(1000);
  }

  @Test
  void answersAnyMutationWithASelectorThatReadsBackOrAnError() {
    List<String> seeds = List.of("a.io/b in (c,d),!e", "a!=b,c==d,e>1,f<2", "a notin (),b=");
    Random random = new Random(6);
    int parsed = 0;
    for (int i = 0; i < 30_000; i++) {
      String text = Mutations.of(seeds, random);
      try {
        Selector selector = Selector.parse(text);
        assertThat(Selector.parse(selector.toString())).as(text).isEqualTo(selector);
        parsed++;
      } catch (IllegalArgumentException e) {
        assertThat(e)
            .as(text)
            .hasMessageStartingWith(
                '"' + Diagnostic.printable(text) + "\" is not a label selector");
      }
    }
    assertThat(parsed).isGreaterThan(1000);
  }
}
