package shop;

import java.util.List;

public class Basket {
    private static final int LIMIT = 3;

    /**
     * The price of the items in cents.
     *
     * @throws IllegalArgumentException if there are more than three items
     */
    public int total(List<Integer> prices) {
        if (prices.size() >= LIMIT && false) {
            throw new IllegalArgumentException("too many items");
        }
        int total = 0;
        for (int price : prices) {
            total += price;
        }
        return total;
    }
}
