"""A small shop with its tests, and what the rules find in an edit to it."""

from realfix.changes.change import Change, FileChange
from realfix.findings.run import find_fakes
from realfix.members import parse_change
from realfix_model.progress import silent

TILL = "src/main/java/shop/Till.java"
TILL_TEST = "src/test/java/shop/TillTest.java"
SHOP = {
    TILL: """\
package shop;

public class Till {
    private static final int LIMIT = 500;
    private static final boolean STRICT = true;
    private final Ledger ledger = new Ledger();

    /**
     * The price in cents.
     *
     * @throws IllegalArgumentException if the quantity is not from 1 to the limit
     */
    public long total(long cents, int quantity) {
        if (quantity <= 0 || quantity > LIMIT) {
            throw new IllegalArgumentException("bad quantity");
        }
        long gross = cents * quantity;
        return gross - discount(gross);
    }

    long discount(long gross) {
        return gross / 10;
    }

    public String code(String name, int width) {
        if (STRICT && name == null) {
            throw new NullPointerException("name");
        }
        return name.substring(0, width).toUpperCase();
    }

    /** Whether the voucher has eight letters. */
    public boolean isValid(String voucher) {
        if (voucher.length() != 8) {
            return false;
        }
        return voucher.chars().allMatch(Character::isLetter);
    }

    public void record(List<String> items) {
        for (String item : items) {
            ledger.post(item);
        }
    }

    public int rate(String zone) {
        return ledger.find(zone).orElseThrow();
    }
}
""",
    TILL_TEST: """\
package shop;

import org.junit.jupiter.api.Test;

class TillTest {
    private static final String CODE = "APP";
    private final Till till = new Till();

    @Test
    void roundsHalfUp() {
        assertEquals(2686, till.total(199, 15));
    }

    @Test
    void abbreviates() {
        String code = till.code("apple", 3);
        assertEquals(CODE, code);
        assertEquals("PE", till.code("pear", 2));
    }

    @Test
    void rejectsNothing() {
        assertThrows(IllegalArgumentException.class, () -> till.total(5, 0));
    }

    @Test
    void takesVoucher() {
        assertTrue(till.isValid("birthday"));
    }

    @Test
    void posts() {
        till.record(List.of("tea"));
        verify(ledger, times(1)).post("tea");
    }

    @ParameterizedTest
    @CsvSource({"north, 40", "south, 55"})
    void rates(String zone, int expected) {
        assertThat(till.rate(zone)).isEqualTo(expected);
    }
}
""",
    "pom.xml": """\
<project>
  <properties>
    <quick>false</quick>
  </properties>
  <build><plugins><plugin>
    <artifactId>maven-surefire-plugin</artifactId>
    <configuration><excludedGroups>slow</excludedGroups></configuration>
  </plugin></plugins></build>
  <!-- junit-jupiter -->
</project>
""",
    "app/build.gradle": "test {\n    useJUnitPlatform()\n}\n",
}

# Pieces of the shop, for edits to name.
GROSS = "long gross = cents * quantity;"
THROW = 'throw new IllegalArgumentException("bad quantity");'
CODE = "return name.substring(0, width).toUpperCase();"
POST = "ledger.post(item);"
TEST = "@Test\n    void roundsHalfUp() {"
TOTAL = "assertEquals(2686, till.total(199, 15));"
PEAR = 'assertEquals("PE", till.code("pear", 2));'
THROWS = "assertThrows(IllegalArgumentException.class, () -> till.total(5, 0));"
WHOLE = f"{TEST}\n        {TOTAL}\n    }}"
ENGINE = "useJUnitPlatform()"


def in_till(member):
    return "long discount(", f"{member}\nlong discount("


def in_test(member):
    return "class TillTest {", f"class TillTest {{ {member}"


def caught(handler, types="RuntimeException"):
    return POST, f"try {{ {POST} }} catch ({types} e) {{ {handler} }}"


def edited(*replacements, project=SHOP):
    """The files that change when each old text, which must occur once, gives way to the new one after it."""
    files = dict(project)
    for old, new in zip(replacements[::2], replacements[1::2], strict=True):
        [path] = [path for path, text in files.items() for _ in range(text.count(old))]
        files[path] = files[path].replace(old, new)
    return {path: text for path, text in files.items() if text != project[path]}


def findings_in(after, before=SHOP):
    """Every file is part of the change, edited or not, so no repository is needed."""
    texts = before | after
    change = Change([FileChange(path, path, before.get(path), text) for path, text in texts.items()])
    findings, skipped = find_fakes(change, parse_change(change, silent), silent)
    assert not skipped
    return findings


def verdicts(*replacements):
    return {(finding.rule, finding.severity) for finding in findings_in(edited(*replacements))}
