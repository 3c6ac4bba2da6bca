import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;
import java.util.concurrent.ThreadLocalRandom;

/** A quiz of random additions. Usage: java MathPractice COUNT LOW HIGH */
public class MathPractice {
    public static void main(String[] args) {
        int count = Integer.parseInt(args[0]);
        long low = Long.parseLong(args[1]);
        long high = Long.parseLong(args[2]);
        Scanner keyboard = new Scanner(System.in);
        List<String> correct = new ArrayList<>();
        List<String> incorrect = new ArrayList<>();

        for (int number = 1; number <= count; number++) {
            long left = ThreadLocalRandom.current().nextLong(low, high + 1);
            long right = ThreadLocalRandom.current().nextLong(low, high + 1);
            String question = left + " + " + right;
            System.out.println("Question " + number + ": ");
            System.out.println(question);
            System.out.print("Answer: ");
            long answer = Long.parseLong(keyboard.nextLine().trim());
            (answer == left + right ? correct : incorrect).add(question);
        }

        System.out.println("You Scored " + correct.size() + " Points!");
        System.out.println("Correct Answers: " + String.join(", ", correct));
        System.out.println("Incorrect Answers: " + String.join(", ", incorrect));
    }
}
