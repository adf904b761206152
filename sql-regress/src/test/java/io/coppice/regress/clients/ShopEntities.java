package io.coppice.regress.clients;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.FetchType;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.JoinColumn;
import jakarta.persistence.JoinTable;
import jakarta.persistence.ManyToMany;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

/// The shop's tables as Hibernate maps them.
final class ShopEntities {
    static final List<Class<?>> ALL =
            List.of(Label.class, Customer.class, Purchase.class, Vehicle.class, Truck.class);

    enum Tier {
        BASIC,
        GOLD
    }

    @Entity(name = "Label")
    static class Label {
        @Id
        @Column(length = 20)
        String name;
    }

    @Entity(name = "Customer")
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Version int version;
        String name;

        @Enumerated(EnumType.STRING)
        @JdbcTypeCode(SqlTypes.NAMED_ENUM)
        Tier tier = Tier.BASIC;

        UUID token;

        @JdbcTypeCode(SqlTypes.JSON)
        Map<String, String> settings;

        String[] aliases;
        byte[] photo;
        LocalDate born;

        @OneToMany(mappedBy = "customer", cascade = CascadeType.ALL, orphanRemoval = true)
        List<Purchase> purchases = new ArrayList<>();

        @ManyToMany
        @JoinTable(
                name = "customer_label",
                joinColumns = @JoinColumn(name = "customer_id"),
                inverseJoinColumns = @JoinColumn(name = "label_name"))
        Set<Label> labels = new HashSet<>();

        void buy(int cents) {
            Purchase purchase = new Purchase();
            purchase.customer = this;
            purchase.total = BigDecimal.valueOf(cents, 2);
            purchase.made = Instant.parse("2026-03-04T05:06:07.123456Z");
            purchases.add(purchase);
        }
    }

    @Entity(name = "Purchase")
    static class Purchase {
        @Id @GeneratedValue Long id;

        @ManyToOne(fetch = FetchType.LAZY, optional = false)
        Customer customer;

        BigDecimal total;
        Instant made;
    }

    @Entity(name = "Vehicle")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Vehicle {
        @Id @GeneratedValue UUID id;
        int wheels;
    }

    @Entity(name = "Truck")
    static class Truck extends Vehicle {
        int axles;
    }

    private ShopEntities() {}
}
