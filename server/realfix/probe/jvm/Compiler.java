import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * A javac that stays warm. It runs straight from this source, so it shares no code with the other files.
 *
 * <p>A request is the lines `option OPTION...`, `source FILE FOLDER` for each file, and `compile`.
 */
public class Compiler {
    public static void main(String[] arguments) throws IOException {
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        StandardJavaFileManager files = javac.getStandardFileManager(null, Locale.ROOT, UTF_8);
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        List<String> options = new ArrayList<>();
        Map<Path, Path> folders = new HashMap<>();
        for (String line; (line = input.readLine()) != null; ) {
            List<String> words = new ArrayList<>();
            for (String word : line.split(" ", -1)) words.add(URLDecoder.decode(word, UTF_8));
            if (words.get(0).equals("option")) {
                options.addAll(words.subList(1, words.size()));
            } else if (words.get(0).equals("source")) {
                folders.put(Path.of(words.get(1)), Path.of(words.get(2)));
            } else {
                compile(javac, files, options, folders);
                options.clear();
                folders.clear();
                say("done");
            }
        }
    }

    private static void compile(
            JavaCompiler javac, StandardJavaFileManager files, List<String> options, Map<Path, Path> folders) {
        JavaFileManager routed = new ForwardingJavaFileManager<JavaFileManager>(files) {
            @Override
            public JavaFileObject getJavaFileForOutput(
                    Location location, String name, JavaFileObject.Kind kind, FileObject sibling) {
                Path source = files.asPath(sibling);
                Path target = folders.get(source).resolve(name.replace('.', '/') + ".class");
                return new SimpleJavaFileObject(target.toUri(), kind) {
                    @Override
                    public OutputStream openOutputStream() throws IOException {
                        say("wrote", source, target);
                        Files.createDirectories(target.getParent());
                        return Files.newOutputStream(target);
                    }
                };
            }
        };
        DiagnosticCollector<JavaFileObject> problems = new DiagnosticCollector<>();
        var sources = files.getJavaFileObjects(folders.keySet().toArray(new Path[0]));
        javac.getTask(null, routed, problems, options, null, sources).call();
        for (Diagnostic<? extends JavaFileObject> problem : problems.getDiagnostics()) {
            if (problem.getKind() == Diagnostic.Kind.ERROR) {
                Object source = problem.getSource() == null ? "" : files.asPath(problem.getSource());
                say("error", source, problem.getLineNumber(), problem.getMessage(Locale.ROOT));
            }
        }
    }

    private static void say(Object... words) {
        StringBuilder line = new StringBuilder("@realfix");
        for (Object word : words) line.append(' ').append(URLEncoder.encode(word.toString(), UTF_8));
        System.out.println(line);
    }
}
