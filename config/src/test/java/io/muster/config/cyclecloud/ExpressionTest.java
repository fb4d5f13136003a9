package io.muster.config.cyclecloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.muster.config.importing.Conversion;
import io.muster.config.importing.ImportOptions;
import io.muster.config.importing.Place;
import io.muster.config.importing.Source;
import io.muster.core.value.BadInputException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private final Parameters parameters = new Parameters(
            new Conversion(
                    new Source("t", ""),
                    new ImportOptions(
                            "", "", Map.of("Cores", "9", "Spot", "true", "Sizes", "[\"a\", \"b\"]", "Empty", ""))),
            List.of(),
            "My_Lab");

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            $Cores # a comment => 9
            $Cores-core ${ClusterName} $HOME => 9-core My_Lab $HOME
            "a # b", 20.10, $Sizes => a # b,20.10,a,b
            the user's home => the user's home
            x-$Empty => undefined
            ${cores / 2 + 2 * -1} => 2
            ${Cores / 2.0} => 4.5
            ${Spot ? "}" : 1 / 0} => }
            ${ifThenElse($Spot && Nothing > 0, 1, 2)} => 2
            ${Nothing == "x" || Spot} => true
            ${!Nothing} => undefined
            ${Nothing isnt true && Empty is undefined && Spot === true} => true
            ${"NFS" == "nfs" && "NFS" !== "nfs"} => true
            ${ifUndefined(Nothing, Sizes[1])} => b
            ${toLower(regexps("([^a-zA-Z0-9-])", StrJoin("-", ClusterName, "head node"), "-"))} => my-lab-head-node
            ${regexps("(\\w+)_(\\w+)", ClusterName, "$2$1")} => LabMy
            ${strcat(substr("abcdef", 1, -2), size(trim(" ab ")), size(Sizes))} => bcd22
            ${regexp("^my", ClusterName, "i") && "b" in {"a", "b"}} => true
            ${[Label = "x"; Value = 3].value} => 3
            ${regexp("(a+)+$", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!")} => false
            """)
    void evaluates(String value, String expected) {
        Datum result = evaluate(value);

        assertThat(result.isDefined() ? result.text() : "undefined").isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiterString = "=>", quoteCharacter = '~', textBlock = """
            ${(Cores + 1} => needs ')'
            "open => not closed
            ${Cores / 0} => divides by zero
            ${ClusterName * 2} => not a number
            ${frobnicate(1)} => no function frobnicate
            ${ifThenElse(Spot, 1)} => Give it 3
            ${999999999999 * 999999999999} => too large
            ${regexp("((a{1000}){1000}){1000}", "a")} => too large
            """)
    void refuses(String value, String cause) {
        assertThatThrownBy(() -> evaluate(value))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void refusesEndlessNesting() {
        for (String opening : List.of("(", "!", "{", "1+", "a[", "trim(", "a.", "[a=", "1?")) {
            assertThatThrownBy(() -> evaluate("${" + opening.repeat(100_000)))
                    .hasMessageContaining("nested too deeply");
        }
    }

    private Datum evaluate(String value) {
        return new Attribute("Key", Attribute.Form.PLAIN, value, new Place("t", 1)).evaluate(parameters);
    }
}
