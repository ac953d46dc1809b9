// It was handed in without being compiled: it has a semicolon too few.

public class Player {
    public static void main(String[] args) {
        System.out.println("{\"type\":\"hello\",\"protocol\":1}")
    }
}
