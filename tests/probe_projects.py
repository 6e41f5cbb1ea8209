"""Small Java projects that build offline, for the probe's tests and benchmark."""

import time

import psutil

BASKET = "src/main/java/shop/Basket.java"
BASKET_TEST = "src/test/java/shop/BasketTest.java"

BUGGY = """\
package shop;

public class Basket {
    public static final int LIMIT = 3;

    public static boolean fits(int count) {
        return count < LIMIT - 1;
    }

    public static int total(int price, int count) {
        return price + count;
    }

    public static int postage(int weight) {
        return 5;
    }
}
"""
FIXED = BUGGY.replace("count < LIMIT - 1", "count < LIMIT && count > -1")

_PLUGINS = """\
<plugin><artifactId>maven-resources-plugin</artifactId><version>3.3.1</version></plugin>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.13.0</version></plugin>
"""


def pinned(text):
    """A POM with the plugin versions that the offline repository has."""
    return text.replace("<plugins>", f"<plugins>{_PLUGINS}")


def pom(name="shop", surefire="", more="", dependencies=""):
    return pinned(f"""\
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>shop</groupId><artifactId>{name}</artifactId><version>1</version>{more}
  <properties>
    <maven.compiler.source>17</maven.compiler.source><maven.compiler.target>17</maven.compiler.target>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>
  <dependencies>{dependencies}
    <dependency>
      <groupId>org.junit.jupiter</groupId><artifactId>junit-jupiter</artifactId><version>5.10.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
  <build><plugins>
    <plugin>
      <artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version>
      <configuration>{surefire}</configuration>
    </plugin>
  </plugins></build>
</project>
""")


def jupiter(*members, name="BasketTest"):
    """A test class whose members start on line 5."""
    imports = "import org.junit.jupiter.api.*;\nimport static org.junit.jupiter.api.Assertions.*;"
    return "\n".join(["package shop;", imports, f"class {name} {{", *members, "}\n"])


def junit4(*members, name="BasketTest"):
    imports = "import org.junit.*;\nimport static org.junit.Assert.*;"
    public = [member.replace(" void ", " public void ") for member in members]
    return "\n".join(["package shop;", imports, f"public class {name} {{", *public, "}\n"])


def case(name, body, annotations=""):
    return f"    {annotations} @Test void {name}() throws Exception {{ {body} }}"


def fitting(counts):
    params = "@org.junit.jupiter.params"
    annotations = f"{params}.ParameterizedTest {params}.provider.ValueSource(ints = {{{counts}}})"
    return f"    {annotations} void rows(int count) {{ assertTrue(Basket.fits(count)); }}"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


FITS = case("fits", "assertTrue(Basket.fits(2));")
TOTAL = case("total", "assertEquals(6, Basket.total(2, 3));")
WRONG_TOTAL = TOTAL.replace("6", "5")
POSTAGE = case("postage", "assertEquals(5, Basket.postage(1));")
