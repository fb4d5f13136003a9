package io.muster.app.portal;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.By;
import org.openqa.selenium.NoSuchElementException;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/**
 * Headless Chromium, which can reach nothing but loopback. Pages replace their parts as they refresh, so every method
 * finds its element anew, and tries until it succeeds.
 */
public final class Browser implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Selenium warns that it has no bindings for the debugging protocol, which is not used. The field keeps the setting. */
    private static final Logger SELENIUM = Logger.getLogger("org.openqa.selenium");

    private final ChromeDriver driver;

    public Browser() {
        SELENIUM.setLevel(Level.SEVERE);
        var options = new ChromeOptions()
                .setBinary(program("chromium").orElseThrow())
                .addArguments(
                        "--headless=new",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-dev-shm-usage",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--no-proxy-server",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
                        "--window-size=1440,900");
        options.setCapability("goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE"));
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(program("chromedriver").orElseThrow())
                        .withTimeout(PATIENCE)
                        .build(),
                options);
    }

    public static boolean isInstalled() {
        return program("chromium").isPresent() && program("chromedriver").isPresent();
    }

    public ChromeDriver driver() {
        return driver;
    }

    /** A whole address, or a path on the site that is open. */
    public void open(String address) {
        driver.get(
                address.startsWith("/")
                        ? URI.create(driver.getCurrentUrl()).resolve(address).toString()
                        : address);
    }

    /** The first link or button that is shown with this text. */
    public void click(String text) {
        await("something to click named " + text, () -> {
            driver.findElements(By.xpath("(//a|//button|//summary)[normalize-space()='" + text + "']")).stream()
                    .filter(WebElement::isDisplayed)
                    .findFirst()
                    .orElseThrow(() -> new NoSuchElementException(text))
                    .click();
            return true;
        });
    }

    /** Says yes to the question that a click has raised. */
    public void confirm() {
        await("a question", () -> {
            driver.switchTo().alert().accept();
            return true;
        });
    }

    /** Replaces what is in a field. */
    public void type(String selector, String text) {
        await("the field " + selector, () -> {
            WebElement field = driver.findElement(By.cssSelector(selector));
            field.clear();
            field.sendKeys(text);
            return true;
        });
    }

    public String text(String selector) {
        return driver.findElement(By.cssSelector(selector)).getText();
    }

    public void awaitText(String selector, String part) {
        await("'%s' in %s".formatted(part, selector), () -> text(selector).contains(part));
    }

    public void await(String goal, BooleanSupplier reached) {
        Instant deadline = Instant.now().plus(PATIENCE);
        WebDriverException last = null;
        while (Instant.now().isBefore(deadline)) {
            try {
                if (reached.getAsBoolean()) {
                    return;
                }
            } catch (WebDriverException e) {
                last = e;
            }
            LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
        }
        throw new AssertionError(
                "waited in vain for %s; %s shows: %s".formatted(goal, driver.getCurrentUrl(), text("body")), last);
    }

    /** What has broken a script or the content security policy since the last call. */
    public List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .map(LogEntry::getMessage)
                .filter(message -> !message.contains("Failed to load resource"))
                .toList();
    }

    /** With {@code SCREENSHOTS=FOLDER} in the environment, saves the whole page: light, dark, and on a phone. */
    public void screenshot(String name) throws IOException {
        String folder = System.getenv("SCREENSHOTS");
        if (folder != null) {
            Path start = Files.createDirectories(Path.of(folder)).resolve(name);
            shoot(start + "-phone.png", 390, "light");
            shoot(start + "-dark.png", 1440, "dark");
            shoot(start + "-light.png", 1440, "light");
            driver.executeCdpCommand("Emulation.clearDeviceMetricsOverride", Map.of());
        }
    }

    @Override
    public void close() {
        driver.quit();
    }

    private void shoot(String file, int width, String scheme) throws IOException {
        driver.executeCdpCommand(
                "Emulation.setEmulatedMedia",
                Map.of("features", List.of(Map.of("name", "prefers-color-scheme", "value", scheme))));
        resize(width, 760);
        resize(width, driver.executeScript("return Math.min(1600, document.documentElement.scrollHeight)"));
        Files.write(Path.of(file), driver.getScreenshotAs(OutputType.BYTES));
    }

    private void resize(int width, Object height) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
        driver.executeAsyncScript("requestAnimationFrame(() => requestAnimationFrame(arguments[0]))");
    }

    private static Optional<File> program(String name) {
        return Stream.of(System.getenv("PATH").split(":"))
                .map(folder -> new File(folder, name))
                .filter(File::canExecute)
                .findFirst();
    }
}
