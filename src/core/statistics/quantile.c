/* Quantiles of the gamma and beta distributions. */
#include "core/statistics/quantile.h"

#include <float.h>
#include <math.h>

#define TOLERANCE 1e-10

/* Enough halvings to reach 1e-30, below which a quantile is 0 for any count of works. */
#define MAX_STEPS 100

/* Terms needed grow with the root of the shape, so this serves shapes beyond 1e9. */
#define MAX_TERMS 1000000

/* A distribution at one point. */
typedef struct Point
{
	double probability;
	double density;
} Point;

typedef Point (*Distribution)(double x, const double *shapes);

/* The regularised incomplete gamma function, by its power series. */
static Point
gamma_distribution(double x, const double *shapes)
{
	double shape = shapes[0];
	double kernel = exp(shape * log(x) - x - lgamma(shape));
	double term = 1;
	double sum = 1;

	for (int k = 1; k < MAX_TERMS && term > sum * DBL_EPSILON; k++)
	{
		term *= x / (shape + k);
		sum += term;
	}
	return (Point){kernel * sum / shape, kernel / x};
}

/* Keep a denominator off zero. */
static double
nonzero(double value)
{
	return fabs(value) < 1e-300 ? 1e-300 : value;
}

/* The continued fraction of the incomplete beta function, by Lentz's method; quick for small x. */
static double
beta_fraction(double x, double a, double b)
{
	double fraction = 1;
	double upper = 1;
	double lower = 0;

	for (int k = 1; k < MAX_TERMS; k++)
	{
		double m = floor(k / 2.0);
		double term = (k % 2 ? -(a + m) * (a + b + m) : m * (b - m)) * x / ((a + k - 1) * (a + k));

		upper = nonzero(1 + term / upper);
		lower = 1 / nonzero(1 + term * lower);
		fraction *= upper * lower;
		if (k % 2 && fabs(upper * lower - 1) < 4 * DBL_EPSILON)
			break;
	}
	return a * fraction;
}

/* The regularised incomplete beta function. */
static Point
beta_distribution(double x, const double *shapes)
{
	double a = shapes[0];
	double b = shapes[1];
	double kernel = exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));

	return (Point){x < (a + 1) / (a + b + 2) ? kernel / beta_fraction(x, a, b)
											 : 1 - kernel / beta_fraction(1 - x, b, a),
				   kernel / (x * (1 - x))};
}

/* Where in [0, high] a distribution reaches p: Newton's method from x, bisecting if it strays. */
static double
invert(Distribution distribution, const double *shapes, double p, double x, double high)
{
	double low = 0;

	for (int i = 0; i < MAX_STEPS && high - low > high * TOLERANCE; i++)
	{
		Point point = distribution(x, shapes);
		double step = (p - point.probability) / point.density;

		if (fabs(step) <= x * TOLERANCE && fabs(p - point.probability) < 1e-6)
			break;
		if (point.probability < p)
			low = x;
		else
			high = x;
		x = x + step > low && x + step < high ? x + step : (low + high) / 2;
	}
	return x;
}

/* The search stays below a sub-gamma tail bound, so that the series cannot overflow. */
double
mc_gamma_quantile(double p, double shape)
{
	double tail = -log1p(-p);

	return invert(gamma_distribution, &shape, p, shape, shape + sqrt(2 * shape * tail) + tail);
}

/* The quantile of Beta(a, b). */
double
mc_beta_quantile(double p, double a, double b)
{
	const double shapes[] = {a, b};

	return invert(beta_distribution, shapes, p, a / (a + b), 1);
}
