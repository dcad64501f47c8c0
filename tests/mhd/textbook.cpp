#include "mhd/textbook.h"

#include <algorithm>

namespace whorl::mhd::test::textbook {
namespace {

using At = std::array<int, 3>;
using Triple = std::array<double, 3>;
using stencil::Rule;

constexpr int lnrho = 0, velocity = 1, potential = 4, entropy = 7, shock = 8, magnetic = 9;

At moved(At at, int axis, int by) {
    at[axis] += by;
    return at;
}

void for_box(At low, At high, const std::function<void(At)>& visit) {
    for (int k = low[2]; k < high[2]; ++k) {
        for (int j = low[1]; j < high[1]; ++j) {
            for (int i = low[0]; i < high[0]; ++i) visit({i, j, k});
        }
    }
}

Triple each(const std::function<double(int)>& of) { return {of(0), of(1), of(2)}; }
double sum(const std::function<double(int)>& of) { return of(0) + of(1) + of(2); }
double dot(Triple a, Triple b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Triple cross(Triple a, Triple b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

class Field {
public:
    explicit Field(const Problem& problem)
        : n_(problem.points),
          h_(problem.spacing),
          values_(std::size_t{1} * (n_[0] + 6) * (n_[1] + 6) * (n_[2] + 6)) {}

    double& operator[](At at) { return values_[index(at)]; }
    double operator[](At at) const { return values_[index(at)]; }

    void fill_ghosts(const stencil::Boundaries& boundaries) {
        for (const bool walls : {true, false}) {
            for (int axis = 0; axis < 3; ++axis) {
                if (walls == (boundaries[axis][0].rule == Rule::periodic)) continue;
                At low{-3, -3, -3};
                At high{n_[0] + 3, n_[1] + 3, n_[2] + 3};
                high[axis] = 1 + (low[axis] = 0);
                for_box(low, high, [&](At at) {
                    fill_side(at, axis, -1, boundaries[axis][0]);
                    fill_side(moved(at, axis, n_[axis] - 1), axis, 1, boundaries[axis][1]);
                });
            }
        }
    }

    [[nodiscard]] double first(At at, int a) const {
        return along(at, a, {0, 3.0 / 4, -3.0 / 20, 1.0 / 60}, -1) / h_[a];
    }
    [[nodiscard]] double upwind(At at, int a) const {
        return along(at, a, {-20, 15, -6, 1}, 1) / (60 * h_[a]);
    }
    [[nodiscard]] double second(At at, int a, int b) const {
        if (a == b) return along(at, a, {-49.0 / 18, 1.5, -0.15, 1.0 / 90}, 1) / (h_[a] * h_[a]);
        const auto corner = [&](int m, int n) { return (*this)[moved(moved(at, a, m), b, n)]; };
        return sum([&](int n) {
            const int m = n + 1;
            return Triple{270, -27, 2}[n] / (720 * h_[a] * h_[b]) *
                   (corner(m, m) + corner(-m, -m) - corner(m, -m) - corner(-m, m));
        });
    }
    [[nodiscard]] Triple gradient(At at) const {
        return each([&](int a) { return first(at, a); });
    }
    [[nodiscard]] double laplacian(At at) const {
        return sum([&](int a) { return second(at, a, a); });
    }

private:
    [[nodiscard]] std::size_t index(At at) const {
        return ((at[2] + 3) * (n_[1] + 6) + at[1] + 3) * (n_[0] + 6) + at[0] + 3;
    }

    [[nodiscard]] double along(At at, int a, std::array<double, 4> weights, int parity) const {
        double total = weights[0] * (*this)[at];
        for (int m = 1; m <= 3; ++m)
            total += weights[m] * ((*this)[moved(at, a, m)] + parity * (*this)[moved(at, a, -m)]);
        return total;
    }

    void fill_side(At wall, int axis, int out, stencil::Boundary boundary) {
        Field& f = *this;
        if (boundary.rule == Rule::antisymmetric) f[wall] = 0;
        if (boundary.rule == Rule::fixed) f[wall] = boundary.value;
        for (int d = 1; d <= 3; ++d) {
            const double inside = f[moved(wall, axis, -out * d)];
            double& ghost = f[moved(wall, axis, out * d)];
            switch (boundary.rule) {
                case Rule::periodic: ghost = f[moved(wall, axis, out * (d - n_[axis]))]; break;
                case Rule::symmetric: ghost = inside; break;
                case Rule::antisymmetric: ghost = -inside; break;
                case Rule::fixed:
                case Rule::extrapolated: ghost = 2 * f[wall] - inside; break;
                case Rule::constant: ghost = boundary.value; break;
                case Rule::slope: ghost = inside + out * 2 * d * h_[axis] * boundary.value; break;
                case Rule::outflow: ghost = out * f[wall] >= 0 ? inside : -inside; break;
                case Rule::inflow: ghost = out * f[wall] <= 0 ? inside : -inside; break;
            }
        }
    }

    At n_;
    Triple h_;
    std::vector<double> values_;
};

class Textbook {
public:
    Textbook(const Problem& problem, const Fields& fields)
        : p_(problem),
          c_(problem.constants),
          h_(std::ranges::min(problem.spacing)),
          f_(variable_count, Field(problem)),
          r_(f_) {
        for (std::size_t q = 0; q < evolved_count; ++q) {
            auto value = fields[q].begin();
            if (!fields[q].empty()) everywhere([&](At at) { f_[q][at] = *value++; });
        }
        fill_ghosts();
        now_.next_dt = longest_dt();
    }

    void step(const Wave& wave) {
        const double dt = now_.next_dt;
        for (const auto& [a, b] : {std::array{0.0, 1.0 / 3}, std::array{-5.0 / 9, 15.0 / 16},
                                   std::array{-153.0 / 128, 8.0 / 15}}) {
            stage(a, b, dt);
        }
        if (p_.forcing && now_.time > p_.forcing->start_time) force(wave, dt);
        if (p_.timestep.from_current_state) {
            fill_ghosts();
            now_.next_dt = longest_dt();
        }
        now_ = {now_.step + 1, now_.time + dt, dt, now_.next_dt};
    }

    Outcome outcome() {
        Outcome outcome{{}, now_};
        for (std::size_t q = 0; q < variable_count; ++q) {
            if (p_.switches.has(static_cast<Variable>(q)))
                everywhere([&](At at) { outcome.fields[q].push_back(f_[q][at]); });
        }
        return outcome;
    }

private:
    void everywhere(const std::function<void(At)>& visit) const { for_box({}, p_.points, visit); }

    void fill_ghosts() {
        for (std::size_t q = 0; q < evolved_count; ++q) {
            if (p_.switches.has(static_cast<Variable>(q))) f_[q].fill_ghosts(p_.boundaries[q]);
        }
    }

    void stage(double a, double b, double dt) {
        fill_ghosts();
        if (p_.switches.shock) find_shock_viscosity();
        now_.next_dt = longest_dt();
        everywhere([&](At at) {
            const std::array<double, evolved_count> rate = rates(at);
            for (std::size_t q = 0; q < evolved_count; ++q)
                r_[q][at] = a * r_[q][at] + dt * rate[q];
            for (int axis = 0; axis < 3; ++axis) f_[magnetic + axis][at] = curl(at)[axis];
        });
        everywhere([&](At at) {
            for (std::size_t q = 0; q < evolved_count; ++q) {
                if (p_.switches.has(static_cast<Variable>(q))) f_[q][at] += b * r_[q][at];
            }
        });
    }

    [[nodiscard]] Triple flow(At at) const {
        return each([&](int a) { return f_[velocity + a][at]; });
    }
    [[nodiscard]] double divergence(At at) const {
        return sum([&](int a) { return f_[velocity + a].first(at, a); });
    }
    [[nodiscard]] Triple curl(At at) const {
        return each([&](int a) {
            const int b = (a + 1) % 3;
            const int c = (a + 2) % 3;
            return f_[potential + c].first(at, b) - f_[potential + b].first(at, c);
        });
    }
    [[nodiscard]] Triple graddiv(At at, int v) const {
        return each([&](int a) { return sum([&](int b) { return f_[v + b].second(at, a, b); }); });
    }
    [[nodiscard]] double carried(At at, int q) const {
        const Triple u = flow(at);
        const double up = sum([&](int a) { return std::abs(u[a]) * f_[q].upwind(at, a); });
        return -dot(u, f_[q].gradient(at)) + (p_.switches.upwind && q < potential ? up : 0);
    }

    [[nodiscard]] std::array<double, evolved_count> rates(At at) const {
        const double rho = std::exp(f_[lnrho][at]);
        const double d = divergence(at);
        const double w = f_[shock][at];
        const Triple grad_l = f_[lnrho].gradient(at);
        const Triple grad_s = f_[entropy].gradient(at);
        const Triple b = curl(at);
        const Triple j = each([&](int a) {
            return (graddiv(at, potential)[a] - f_[potential + a].laplacian(at)) / c_.permeability;
        });
        const double per_cv = c_.gamma / c_.heat_capacity;
        const double th = per_cv * f_[entropy][at] + (c_.gamma - 1) * (f_[lnrho][at] - c_.lnrho0);
        const double cs2 = std::pow(c_.sound_speed, 2) * (p_.switches.entropy ? std::exp(th) : 1);
        const Triple gd = graddiv(at, velocity);

        std::array<double, evolved_count> rate{carried(at, lnrho) - d};
        double strain_squared = 0;
        for (int a = 0; a < 3; ++a) {
            const Triple strain = each([&](int e) {
                return (f_[velocity + e].first(at, a) + f_[velocity + a].first(at, e)) / 2 -
                       (a == e ? d / 3 : 0);
            });
            strain_squared += dot(strain, strain);
            rate[velocity + a] =
                carried(at, velocity + a) - cs2 * (grad_s[a] / c_.heat_capacity + grad_l[a]) +
                cross(j, b)[a] / rho + c_.bulk_viscosity * gd[a] +
                c_.viscosity *
                    (f_[velocity + a].laplacian(at) + gd[a] / 3 + 2 * dot(strain, grad_l)) +
                c_.shock_viscosity * (w * (d * grad_l[a] + gd[a]) + d * f_[shock].first(at, a));
            rate[potential + a] =
                cross(flow(at), b)[a] + c_.resistivity * f_[potential + a].laplacian(at);
        }
        const Triple g =
            each([&](int a) { return per_cv * grad_s[a] + (c_.gamma - 1) * grad_l[a]; });
        const double heat = c_.resistivity * c_.permeability * dot(j, j) +
                            2 * rho * c_.viscosity * strain_squared +
                            (c_.bulk_viscosity * rho + c_.shock_viscosity * w) * d * d;
        rate[entropy] = carried(at, entropy) + heat / (rho * std::exp(c_.ln_temperature0 + th)) +
                        c_.conductivity / rho *
                            (per_cv * f_[entropy].laplacian(at) +
                             (c_.gamma - 1) * f_[lnrho].laplacian(at) + dot(g, g));
        return rate;
    }

    void set_shock_viscosity(const std::function<double(At)>& value) {
        Field next(p_);
        everywhere([&](At at) { next[at] = value(at); });
        stencil::Boundaries boundaries{};
        for (int axis = 0; axis < 3; ++axis) {
            if (p_.boundaries[0][axis][0].rule != Rule::periodic)
                boundaries[axis].fill({Rule::symmetric});
        }
        next.fill_ghosts(boundaries);
        f_[shock] = next;
    }

    void find_shock_viscosity() {
        const auto around = [&](At at, const std::function<void(At, double)>& visit) {
            for_box({-3, -3, -3}, {4, 4, 4}, [&](At by) {
                visit(by, f_[shock][{at[0] + by[0], at[1] + by[1], at[2] + by[2]}]);
            });
        };
        set_shock_viscosity([&](At at) { return std::max(-divergence(at), 0.0); });
        set_shock_viscosity([&](At at) {
            double most = 0;
            around(at, [&](At by, double w) {
                if (by[0] * by[0] + by[1] * by[1] + by[2] * by[2] <= 9) most = std::max(most, w);
            });
            return most;
        });
        set_shock_viscosity([&](At at) {
            double mean = 0;
            around(at, [&](At by, double w) {
                for (const int m : by) w *= std::array{70, 45, 9, 1}[std::abs(m)] / 180.0;
                mean += w;
            });
            return h_ * h_ * mean;
        });
    }

    [[nodiscard]] double longest_dt() const {
        const TimestepRule& rule = p_.timestep;
        if (rule.fixed) return *rule.fixed;
        const double cs2 = c_.sound_speed * c_.sound_speed;
        std::array<double, 4> most{};
        everywhere([&](At at) {
            const double u = std::sqrt(dot(flow(at), flow(at)));
            const double alfven = dot(curl(at), curl(at)) / std::exp(f_[lnrho][at]);
            most = {std::max(most[0], u + std::sqrt(cs2 + alfven)), std::max(most[1], u),
                    std::max(most[2], alfven), std::max(most[3], f_[shock][at])};
        });
        const double speed = rule.additive ? most[0] : most[1] + std::sqrt(cs2 + most[2]);
        const double diffusivity =
            std::max({c_.viscosity, p_.switches.magnetic ? c_.resistivity : 0,
                      rule.additive ? c_.gamma * rule.chi : 0});
        return std::min(
            rule.courant * h_ / speed,
            rule.diffusive_courant * h_ * h_ / (diffusivity + c_.shock_viscosity * most[3]));
    }

    void force(const Wave& wave, double dt) {
        const Forcing forcing = p_.forcing.value_or(Forcing{});
        const double size =
            forcing.strength * c_.sound_speed * std::sqrt(c_.sound_speed * dt * forcing.half_width);
        everywhere([&](At at) {
            const double turns = sum([&](int a) { return 1.0 * wave.k[a] * at[a] / p_.points[a]; });
            const double angle = 2 * std::numbers::pi * turns + wave.phase;
            for (int a = 0; a < 3; ++a) {
                f_[velocity + a][at] +=
                    size * (wave.real[a] * std::cos(angle) - wave.imaginary[a] * std::sin(angle));
            }
        });
    }

    Problem p_;
    Constants c_;
    double h_;
    std::vector<Field> f_, r_;
    Moment now_;
};

}  // namespace

Outcome evolve(const Problem& problem, const Fields& fields, int steps) {
    Textbook textbook(problem, fields);
    for (const Wave& wave : some_waves(steps)) textbook.step(wave);
    return textbook.outcome();
}

}  // namespace whorl::mhd::test::textbook
