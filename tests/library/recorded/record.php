<?php
// Prints the calls of php.txt, with what PHP gives for them.

function show(string $function, array $bounds, int $times): void {
    $line = $function . '(' . implode(', ', $bounds) . ') =>';
    for ($i = 0; $i < $times; $i++) $line .= ' ' . $function(...$bounds);
    echo $line, "\n";
}

// Sizes: powers of two, those that are redrawn about half the time, and the widest of each type.
const RANGES = [
    [5, 5], [0, 1], [1, 6], [0, 61], [-8, 7], [0, 2147483647], [-1, 2147483647],
    [-2147483647, 2147483647], [0, 4294967295], [0, 4294967296], [-5, 1099511627770],
    [5000000000, 5000000009], [-1, PHP_INT_MAX], [-PHP_INT_MAX, PHP_INT_MAX],
];

echo "# php record.php > php.txt\n# PHP ", PHP_VERSION, ', ', 8 * PHP_INT_SIZE, " bits\n";
echo "declare use php;\n";
echo "declare void discard(int count) { while (count-- > 0) step(); }\n";
foreach (['false' => MT_RAND_MT19937, 'true' => MT_RAND_PHP] as $legacy => $mode)
    foreach ([0, 20240229, 4294967295] as $seed) {
        mt_srand($seed, $mode);
        echo "set legacy $legacy\nmt_srand($seed) => void\n";
        show('mt_rand', [], 6);
        foreach (RANGES as $bounds) show('mt_rand', $bounds, 5);
        foreach ([[], [1, 100], [100, 1], [0, 5000000000]] as $bounds) show('rand', $bounds, 5);
        for ($i = 0; $i < 2000; $i++) mt_rand();
        echo "discard(2000) => void\n";
        show('mt_rand', [], 6);
    }
