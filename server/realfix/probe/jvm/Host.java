package realfix;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;

/**
 * Runs one module's tests again and again in one JVM. Only JUnit stays loaded from run to run.
 *
 * <p>Each line of input sets a named list, until `list` or `run` asks for an answer.
 */
public class Host {
    public interface Framework {
        /** Says `found` for each test, and runs none. */
        void list(List<Class<?>> classes);

        /** `left` holds the tests to leave out, as `class#method`. */
        void run(List<Class<?>> classes, List<String> left);
    }

    public interface Meter {
        ClassLoader loader(URL[] classpath, List<String> watched) throws Exception;

        /** Closes the account of the lines that ran since the last call. */
        void settle(boolean passed);

        void report() throws IOException;
    }

    private static final PrintStream OUTPUT = System.out;
    private static final Map<String, List<String>> LISTS = new HashMap<>();
    private static volatile Meter meter;

    public static void main(String[] arguments) throws Exception {
        Framework framework = (Framework) Class.forName(arguments[0]).getConstructor().newInstance();
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            List<String> words = new ArrayList<>();
            for (String word : line.split(" ", -1)) words.add(URLDecoder.decode(word, UTF_8));
            String name = words.remove(0);
            if (name.equals("list") || name.equals("run")) {
                try {
                    isolated(framework, name.equals("run"));
                } catch (Throwable problem) {
                    say("crash", problem);
                }
                say("done");
            } else {
                LISTS.put(name, words);
            }
        }
        Runtime.getRuntime().halt(0);
    }

    /** Puts back afterwards what tests most often change in a JVM. */
    private static void isolated(Framework framework, boolean run) throws Exception {
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        TimeZone zone = TimeZone.getDefault();
        System.setIn(InputStream.nullInputStream());
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        List<String> pairs = LISTS.get("properties");
        for (int at = 0; at < pairs.size(); at += 2) System.setProperty(pairs.get(at), pairs.get(at + 1));
        try {
            ClassLoader loader = loader();
            Thread.currentThread().setContextClassLoader(loader);
            List<Class<?>> classes = new ArrayList<>();
            for (String name : LISTS.get("classes")) {
                // A class may exist in one version only.
                if (loader.getResource(name.replace('.', '/') + ".class") != null) {
                    classes.add(loader.loadClass(name));
                }
            }
            if (run) framework.run(classes, LISTS.get("left"));
            else framework.list(classes);
            if (meter != null) meter.report();
        } finally {
            Thread.interrupted();
            System.setProperties(properties);
            Locale.setDefault(locale);
            TimeZone.setDefault(zone);
        }
    }

    private static ClassLoader loader() throws Exception {
        meter = null;
        if (LISTS.get("watched").isEmpty()) return new URLClassLoader(urls("classpath"));
        // JaCoCo has a loader of its own, so that the project keeps its own version of ASM.
        Class<?> coverage = new URLClassLoader(urls("jacoco")).loadClass("realfix.coverage.Coverage");
        meter = (Meter) coverage.getConstructor().newInstance();
        return meter.loader(urls("classpath"), LISTS.get("watched"));
    }

    private static URL[] urls(String list) throws IOException {
        List<URL> urls = new ArrayList<>();
        for (String entry : LISTS.get(list)) urls.add(Path.of(entry).toUri().toURL());
        return urls.toArray(new URL[0]);
    }

    static void started(String[] test) {
        if (meter != null) meter.settle(true);
        say("start", test[0], test[1]);
    }

    static void ended(String[] test, String outcome, Throwable cause) {
        if (meter != null) meter.settle(outcome.equals("PASSED"));
        Object message = cause == null ? "" : cause.getMessage() == null ? cause : cause.getMessage();
        say("end", test[0], test[1], outcome, message);
    }

    public static void say(Object... words) {
        StringBuilder line = new StringBuilder("@realfix");
        for (Object word : words) line.append(' ').append(URLEncoder.encode(word.toString(), UTF_8));
        OUTPUT.println(line);
    }
}
