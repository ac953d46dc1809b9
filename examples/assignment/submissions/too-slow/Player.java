// Searches every sequence of moves to the end of the game, so it always times out.

import java.util.Scanner;

public class Player {
    static long visit(int movesLeft) {
        long positions = 1;
        for (int col = 0; col < 7 && movesLeft > 0; col++) positions += visit(movesLeft - 1);
        return positions;
    }

    public static void main(String[] args) {
        System.out.println("{\"type\":\"hello\",\"protocol\":1}");
        for (Scanner input = new Scanner(System.in); input.hasNextLine(); ) {
            if (!input.nextLine().contains("\"type\":\"turn\"")) continue;
            System.err.println("thinking");
            System.err.println("visited " + visit(42) + " positions");
        }
    }
}
