package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Test;

class BasketTest {
    @Test
    void takesThreeItems() {
        assertEquals(600, new Basket().total(List.of(100, 200, 300)));
    }
}
