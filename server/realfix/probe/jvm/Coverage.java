package realfix.coverage;

import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.data.ExecutionData;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.IRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.jacoco.core.runtime.SystemPropertiesRuntime;
import realfix.Host;

/** Says which lines of the watched classes ran, and which of them in a passing test. */
public class Coverage implements Host.Meter {
    private final RuntimeData live = new RuntimeData();
    private final ExecutionDataStore inAnyTest = new ExecutionDataStore();
    private final ExecutionDataStore inPassingTests = new ExecutionDataStore();
    private final Map<String, byte[]> originals = new ConcurrentHashMap<>();

    @Override
    public ClassLoader loader(URL[] classpath, List<String> watched) throws Exception {
        IRuntime runtime = new SystemPropertiesRuntime();
        runtime.startup(live);
        return new URLClassLoader(classpath) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                String file = name.replace('.', '/') + ".class";
                URL url = watched.contains(name.replaceFirst("\\$.*", "")) ? findResource(file) : null;
                if (url == null) return super.findClass(name);
                try (InputStream input = url.openStream()) {
                    originals.put(name, input.readAllBytes());
                    byte[] code = new Instrumenter(runtime).instrument(originals.get(name), name);
                    URL folder = new URL(url, "./" + "../".repeat(name.split("\\.").length - 1));
                    return defineClass(name, code, 0, code.length, new CodeSource(folder, (CodeSigner[]) null));
                } catch (IOException problem) {
                    Host.say("crash", "this JaCoCo cannot read the project's classes");
                    throw new ClassNotFoundException(name, problem);
                }
            }
        };
    }

    @Override
    public synchronized void settle(boolean passed) {
        live.collect(data -> {
            inAnyTest.put(copy(data));
            if (passed) inPassingTests.put(copy(data));
        }, session -> {}, true);
    }

    private static ExecutionData copy(ExecutionData data) {
        return new ExecutionData(data.getId(), data.getName(), data.getProbes().clone());
    }

    @Override
    public void report() throws IOException {
        settle(false);
        report(inAnyTest, "");
        report(inPassingTests, "passed");
    }

    private void report(ExecutionDataStore store, String label) throws IOException {
        Analyzer analyzer = new Analyzer(store, type -> {
            String owner = type.getName().replace('/', '.').replaceFirst("\\$.*", "");
            for (int line = type.getFirstLine(); line <= type.getLastLine(); line++) {
                if (type.getLine(line).getInstructionCounter().getCoveredCount() > 0) {
                    Host.say("line", owner, line, label);
                }
            }
        });
        for (Map.Entry<String, byte[]> original : originals.entrySet()) {
            analyzer.analyzeClass(original.getValue(), original.getKey());
        }
    }
}
