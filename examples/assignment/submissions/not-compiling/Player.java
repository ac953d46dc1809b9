// It was handed in without being compiled: a semicolon is missing.

public class Player {
    public static void main(String[] args) {
        System.out.println("{\"type\":\"hello\",\"protocol\":1}")
    }
}
